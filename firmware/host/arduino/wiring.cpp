// The calls of Arduino.h that are made of others.
#include <Arduino.h>
#include <FS.h>

EspClass ESP;
fs::FS SPIFFS;

static bool isSeeded;  // until it is, numbers come from the hardware

void randomSeed(unsigned long seed) {
  if (!uint32_t(seed)) return;  // the real core ignores it too
  srand(seed);
  isSeeded = true;
}

long random(long end) { return end ? (isSeeded ? rand() : esp_random()) % labs(end) : 0; }
long random(long first, long end) { return first < end ? first + random(end - first) : first; }

long map(long x, long inLow, long inHigh, long outLow, long outHigh) {
  return inLow == inHigh ? -1 : (x - inLow) * (outHigh - outLow) / (inHigh - inLow) + outLow;
}

unsigned long pulseIn(uint8_t pin, uint8_t level, unsigned long timeoutUs) {
  const unsigned long start = micros();
  unsigned long changedAt = start, lasted = 0;
  for (bool wanted : {!level, !!level, !level}) {
    unsigned long time = micros();
    for (; digitalRead(pin) != wanted; time = micros()) {
      if (time - start > timeoutUs) return 0;
    }
    lasted = time - changedAt;
    changedAt = time;
  }
  return lasted;
}

uint8_t shiftIn(uint8_t dataPin, uint8_t clockPin, uint8_t bitOrder) {
  uint8_t value = 0;
  for (int place = 0; place < 8; place++) {
    value |= digitalRead(dataPin) << (bitOrder == LSBFIRST ? place : 7 - place);
    digitalWrite(clockPin, HIGH);
    digitalWrite(clockPin, LOW);
  }
  return value;
}

void shiftOut(uint8_t dataPin, uint8_t clockPin, uint8_t bitOrder, uint8_t value) {
  for (int place = 0; place < 8; place++) {
    digitalWrite(dataPin, bitRead(value, bitOrder == LSBFIRST ? place : 7 - place));
    digitalWrite(clockPin, HIGH);
    digitalWrite(clockPin, LOW);
  }
}
