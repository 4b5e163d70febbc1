#include "Key.h"

bool isHeldFor(uint8_t pin, unsigned long ms) {
  static unsigned long releasedAt;
  if (digitalRead(pin) == HIGH) releasedAt = millis();
  return millis() - releasedAt >= ms;
}

void settle() { delay(300); }
