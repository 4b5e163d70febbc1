// A stand-in for Arduino-ESP32, so that a sketch compiles and runs as an ordinary Linux process.
// Names, values and signatures are the real core's. A call that is not here fails to compile.
#pragma once
#define Arduino_h

#include <stdbool.h>  // first, as in the real core: RigLink hooks calls through it

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <time.h>

#include "binary.h"
#include "esp32-hal.h"
#include "pgmspace.h"
#include "stdlib_noniso.h"

typedef bool boolean;
typedef uint8_t byte;
typedef unsigned int word;

#define LSBFIRST 0
#define MSBFIRST 1
#define NOT_A_PIN -1
#define NOT_AN_INTERRUPT -1
#define PI 3.14159265358979323846
#define HALF_PI (PI / 2)
#define TWO_PI (PI * 2)
#define DEG_TO_RAD (PI / 180)
#define RAD_TO_DEG (180 / PI)
#define EULER 2.71828182845904523536

#define bit(b) (1UL << (b))
#define _BV(b) bit(b)
#define BIT(b) bit(b)
#define bitRead(value, b) (((value) >> (b)) & 1)
#define bitSet(value, b) ((value) |= bit(b))
#define bitClear(value, b) ((value) &= ~bit(b))
#define bitToggle(value, b) ((value) ^= bit(b))
#define bitWrite(value, b, set) ((set) ? bitSet(value, b) : bitClear(value, b))
#define lowByte(w) ((uint8_t)(w))
#define highByte(w) ((uint8_t)((w) >> 8))
#define radians(angle) ((angle) * DEG_TO_RAD)
#define degrees(angle) ((angle) * RAD_TO_DEG)
#define sq(x) ((x) * (x))
#define _min(a, b) ((a) < (b) ? (a) : (b))
#define _max(a, b) ((a) > (b) ? (a) : (b))
#define constrain(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

#define sei() portENABLE_INTERRUPTS()
#define cli() portDISABLE_INTERRUPTS()
#define interrupts() sei()
#define noInterrupts() cli()
#define clockCyclesPerMicrosecond() 240L
#define clockCyclesToMicroseconds(cycles) ((cycles) / clockCyclesPerMicrosecond())
#define microsecondsToClockCycles(us) ((us) * clockCyclesPerMicrosecond())

// The pins of the "ESP32 Dev Module".
static const uint8_t TX = 1, RX = 3, SDA = 21, SCL = 22, SS = 5, MOSI = 23, MISO = 19, SCK = 18, DAC1 = 25, DAC2 = 26;
static const uint8_t A0 = 36, A3 = 39, A4 = 32, A5 = 33, A6 = 34, A7 = 35, A10 = 4, A11 = 0, A12 = 2, A13 = 15;
static const uint8_t A14 = 13, A15 = 12, A16 = 14, A17 = 27, A18 = 25, A19 = 26;
static const uint8_t T0 = 4, T1 = 0, T2 = 2, T3 = 15, T4 = 13, T5 = 12, T6 = 14, T7 = 27, T8 = 33, T9 = 32;

#ifdef __cplusplus
extern "C++" {
#include <algorithm>
#include <cmath>
#include <functional>

#include "Esp.h"
#include "HardwareSerial.h"
#include "WCharacter.h"

using std::abs;
using std::isinf;
using std::isnan;
using std::max;
using std::min;
using std::round;

// On the chip, size_t is `unsigned` and int64_t is `long long`, so calls that mix them compile there.
#if __SIZEOF_LONG__ == 8
inline size_t min(size_t one, unsigned other) { return std::min<size_t>(one, other); }
inline size_t min(unsigned one, size_t other) { return std::min<size_t>(one, other); }
inline size_t max(size_t one, unsigned other) { return std::max<size_t>(one, other); }
inline size_t max(unsigned one, size_t other) { return std::max<size_t>(one, other); }
#endif

#ifdef BOARD_HAS_PSRAM
__attribute__((weak)) bool hostHasPsram;
#endif
#define SET_LOOP_TASK_STACK_SIZE(size) \
  extern "C" __attribute__((used)) const uint8_t hostLoopStack[size] = {}

void setup();
void loop();

void tone(uint8_t pin, unsigned hz, unsigned long ms = 0);
void noTone(uint8_t pin);
unsigned long pulseIn(uint8_t pin, uint8_t level, unsigned long timeoutUs = 1000000);
uint8_t shiftIn(uint8_t dataPin, uint8_t clockPin, uint8_t bitOrder);
void shiftOut(uint8_t dataPin, uint8_t clockPin, uint8_t bitOrder, uint8_t value);

void randomSeed(unsigned long seed);
long random(long end);
long random(long first, long end);
long map(long x, long inLow, long inHigh, long outLow, long outHigh);
inline uint16_t makeWord(uint8_t high, uint8_t low) { return high << 8 | low; }
#define word(...) makeWord(__VA_ARGS__)
}
#endif
