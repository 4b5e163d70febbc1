// The core's own functions, under names that Hooks.h does not divert.
#pragma once

#include <Arduino.h>

namespace rigLink {
namespace core {

int readPin(uint8_t pin) asm("digitalRead");
void writePin(uint8_t pin, uint8_t level) asm("digitalWrite");
void waitMs(uint32_t ms) asm("delay");
unsigned long nowMs() asm("millis");
unsigned long nowUs() asm("micros");

}  // namespace core
}  // namespace rigLink
