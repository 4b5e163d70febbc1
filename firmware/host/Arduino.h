// A thin stand-in for Arduino-ESP32 2.0.14, so that a sketch compiles and runs as an ordinary Linux process.
// Names, values and signatures are the real core's. A call that is not here fails to compile.
#pragma once

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>

#include "HardwareSerial.h"

using std::max;
using std::min;

typedef bool boolean;
typedef uint8_t byte;

#define LOW 0
#define HIGH 1
#define INPUT 0x01
#define OUTPUT 0x03
#define INPUT_PULLUP 0x05
#define INPUT_PULLDOWN 0x09
#define LSBFIRST 0
#define MSBFIRST 1
#define PI 3.141592653589793
#define TWO_PI (2 * PI)
static const uint8_t A0 = 36;

#define bit(b) (1UL << (b))
#define bitRead(value, b) (((value) >> (b)) & 1)
#define bitSet(value, b) ((value) |= bit(b))
#define bitClear(value, b) ((value) &= ~bit(b))
#define lowByte(w) ((uint8_t)(w))
#define highByte(w) ((uint8_t)((w) >> 8))
#define radians(degrees) ((degrees) * PI / 180)
#define constrain(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

#define PROGMEM
#define PSTR(text) (text)
#define F(text) reinterpret_cast<const __FlashStringHelper *>(text)
#define pgm_read_byte(at) (*(const uint8_t *)(at))
#define pgm_read_word(at) (*(const uint16_t *)(at))
#define pgm_read_dword(at) (*(const uint32_t *)(at))
#define IRAM_ATTR
#define DRAM_ATTR
#define RTC_NOINIT_ATTR __attribute__((section("rtc_noinit")))  // survives ESP.restart()

void setup();
void loop();

void pinMode(uint8_t pin, uint8_t mode);
extern "C" void digitalWrite(uint8_t pin, uint8_t level);
extern "C" int digitalRead(uint8_t pin);
inline uint16_t analogRead(uint8_t) { return 0; }

// Libraries that drive pins through their registers. Inputs read that way are always low.
extern volatile uint32_t hostOutputs[2], hostInputs[2];
#define digitalPinToPort(pin) ((pin) > 31)
#define digitalPinToBitMask(pin) (1U << ((pin) & 31))
#define portOutputRegister(port) (hostOutputs + (port))
#define portInputRegister(port) (hostInputs + (port))

extern "C" unsigned long millis();
extern "C" unsigned long micros();
extern "C" void delay(uint32_t ms);
void delayMicroseconds(uint32_t us);
void yield();

uint32_t esp_random();
void randomSeed(unsigned long seed);
long random(long end);
long random(long first, long end);

inline long map(long x, long inLow, long inHigh, long outLow, long outHigh) {
  return inLow == inHigh ? -1 : (x - inLow) * (outHigh - outLow) / (inHigh - inLow) + outLow;
}

class EspClass {
 public:
  [[noreturn]] void restart();
  uint32_t getSketchSize() { return 0; }  // there is no flash
  String getSketchMD5() { return String(); }
};
extern EspClass ESP;
