#include <Wire.h>

// They are made before any of the sketch's objects, whose constructors may use them.
TwoWire Wire __attribute__((init_priority(101)))(0);
TwoWire Wire1 __attribute__((init_priority(101)))(1);

enum WireStatus : uint8_t { WIRE_SENT = 0, WIRE_NO_ANSWER = 2, WIRE_NOT_BEGUN = 4 };
static const uint32_t WIRE_TIMEOUT_MS = 50;

bool TwoWire::setPins(int data, int clock) {
  if (i2cIsInit(number_)) return false;
  if (data >= 0) data_ = data;
  if (clock >= 0) clock_ = clock;
  return true;
}

bool TwoWire::begin(int data, int clock, uint32_t hz) {
  if (!setPins(data, clock)) return true;  // so a library's own begin() leaves the pins that the sketch chose
  if (number_ == 0) setPins(data_ < 0 ? SDA : -1, clock_ < 0 ? SCL : -1);
  return i2cInit(number_, data_, clock_, hz) == ESP_OK;
}

uint32_t TwoWire::getClock() {
  uint32_t hz = 0;
  i2cGetClock(number_, &hz);
  return hz;
}

void TwoWire::beginTransmission(int address) {
  address_ = address;
  sentCount_ = 0;
  heldBack_ = false;
}

size_t TwoWire::write(uint8_t byte) {
  if (sentCount_ >= room_) return 0;  // as on the chip, the rest of a long write is lost
  sent_[sentCount_++] = byte;
  return 1;
}

uint8_t TwoWire::endTransmission(bool stop) {
  if (!i2cIsInit(number_)) return WIRE_NOT_BEGUN;
  heldBack_ = !stop;
  if (heldBack_) return WIRE_SENT;
  return i2cWrite(number_, address_, sent_, sentCount_, WIRE_TIMEOUT_MS) == ESP_OK ? WIRE_SENT : WIRE_NO_ANSWER;
}

size_t TwoWire::requestFrom(int address, size_t size, bool) {
  size = min(size, room_);
  readCount_ = 0;
  if (heldBack_ && address == address_) {
    i2cWriteReadNonStop(number_, address, sent_, sentCount_, received_, size, WIRE_TIMEOUT_MS, &receivedCount_);
  } else {
    i2cRead(number_, address, received_, size, WIRE_TIMEOUT_MS, &receivedCount_);
  }
  heldBack_ = false;
  return receivedCount_;
}
