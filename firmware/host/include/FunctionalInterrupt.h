// Interrupt handlers that are not plain functions.
#pragma once

#include <Arduino.h>

void attachInterrupt(uint8_t pin, std::function<void()> handler, int mode);
