// Hands what an AVR writes to I2C and SPI to the tap.
#pragma once

#include "../Tap.h"

namespace rigLink {
namespace core {
uint8_t twiWriteTo(uint8_t address, uint8_t *bytes, uint8_t count, uint8_t wait, uint8_t stop) asm("twi_writeTo");
}

static tap::I2cWrite *writeUnderWay;
}  // namespace rigLink

extern "C" uint8_t rigLinkTwiWriteTo(uint8_t address, uint8_t *bytes, uint8_t count, uint8_t wait, uint8_t stop) {
  using namespace rigLink;
  const uint8_t DRIVER_TIMED_OUT = 5;  // as Wire.endTransmission() reports it
  tap::beforeWrite();
  tap::I2cWrite write(address, bytes, count);
  if (traffic::copy.possible) writeUnderWay = &write;
  const uint8_t error = core::twiWriteTo(address, bytes, count, wait, stop);
  writeUnderWay = nullptr;
  write.end(!error ? Answer::Acknowledged : error == DRIVER_TIMED_OUT ? Answer::TimedOut : Answer::None);
  return error;
}

// See compat/twi.h. The driver has begun once it has asked for a start condition.
extern "C" unsigned long rigLinkTwiMicros() {
  using namespace rigLink;
  if (writeUnderWay && (TWCR & _BV(TWSTA))) writeUnderWay->compare();
  return core::nowUs();
}

extern "C" __attribute__((noinline)) void rigLinkSpiWrite(uint8_t byte) {
  using namespace rigLink;
  tap::beforeWrite();
  tap::spi(&byte, 1, SPCR & _BV(DORD));
}
