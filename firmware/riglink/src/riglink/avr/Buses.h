// Hands what an AVR writes to I2C and SPI to the tap.
#pragma once

#include "../Tap.h"

namespace rigLink {
namespace core {
uint8_t twiWriteTo(uint8_t address, uint8_t *bytes, uint8_t count, uint8_t wait, uint8_t stop) asm("twi_writeTo");
}
}  // namespace rigLink

extern "C" uint8_t rigLinkTwiWriteTo(uint8_t address, uint8_t *bytes, uint8_t count, uint8_t wait, uint8_t stop) {
  using namespace rigLink;
  const uint8_t WIRE_TIMED_OUT = 5;  // as Wire.endTransmission() reports it
  tap::beforeWrite();
  const uint8_t error = core::twiWriteTo(address, bytes, count, wait, stop);
  const Answer failure = error == WIRE_TIMED_OUT ? Answer::TimedOut : Answer::None;
  tap::i2c(address, error ? failure : Answer::Acknowledged, bytes, count);
  return error;
}

extern "C" __attribute__((noinline)) void rigLinkSpiWrite(uint8_t byte) {
  using namespace rigLink;
  tap::beforeWrite();
  tap::spi(&byte, 1, SPCR & _BV(DORD));
}
