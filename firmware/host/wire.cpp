#include <Wire.h>

#include "host.h"

enum Status : uint8_t { SENT = 0, NO_ANSWER = 2, NOT_BEGUN = 4 };

TwoWire Wire;

size_t TwoWire::write(uint8_t byte) {
  if (count_ == sizeof bytes_) return 0;  // as on the chip, the rest of a long write is lost
  bytes_[count_++] = byte;
  return 1;
}

uint8_t TwoWire::endTransmission(bool) {
  if (!begun_) return NOT_BEGUN;
  if (address_ != host::wiring.address || host::drivesLow(host::wiring.reset)) return NO_ANSWER;
  host::tap(host::PANEL_I2C, bytes_, count_);
  return SENT;
}
