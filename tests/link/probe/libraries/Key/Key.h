#pragma once
#include <Arduino.h>

// As a debouncing library does it.
bool isHeldFor(uint8_t pin, unsigned long ms);

// As a display driver does it after power-up.
void settle();
