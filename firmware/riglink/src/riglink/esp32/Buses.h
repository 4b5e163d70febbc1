// Hands what an ESP32 writes to I2C and SPI to the tap. Signatures are those of the core's esp32-hal-i2c.h and
// esp32-hal-spi.h. The core's functions are weak here, so that a sketch links only the drivers that it uses.
#pragma once

#include "../Tap.h"

#ifdef RIGLINK_HOOKED
struct spi_struct_t;

namespace rigLink {
namespace core {
typedef spi_struct_t *Spi;
void setPinMode(uint8_t pin, uint8_t mode) asm("pinMode");
int writeI2c(uint8_t bus, uint16_t address, const uint8_t *bytes, size_t count, uint32_t limitMs) asm("i2cWrite")
    __attribute__((weak));
uint8_t bitOrderOf(Spi spi) asm("spiGetBitOrder") __attribute__((weak));
}  // namespace core

// The data is numbers of `width` bytes each, which go out high byte first unless the bus sends the low bit first.
inline void tapSpi(core::Spi spi, const void *data, uint32_t size, uint8_t width = 1) {
  if (!spi || !rigLinkIsTapping) return;
  tap::beforeWrite();
  const bool lowBitFirst = core::bitOrderOf(spi) == LSBFIRST;
  const uint8_t swap = lowBitFirst ? 0 : width - 1;
  const uint8_t IDLE_BYTE = 0xFF;  // what a transfer with no data sends
  uint8_t piece[64];
  for (uint32_t done = 0; done < size; done += sizeof piece) {
    const uint8_t count = min<uint32_t>(size - done, sizeof piece);
    for (uint8_t i = 0; i < count; i++) {
      const uint8_t from = (i ^ swap) < count ? i ^ swap : i;
      piece[i] = data ? static_cast<const uint8_t *>(data)[done + from] : IDLE_BYTE;
    }
    tap::spi(piece, count, lowBitFirst);
  }
}
}  // namespace rigLink

extern "C" void rigLinkPinMode(uint8_t pin, uint8_t mode) {
  if (pin < sizeof rigLink::port::pinModes) rigLink::port::pinModes[pin] = mode;
  rigLink::core::setPinMode(pin, mode);
}

extern "C" int rigLinkI2cWrite(uint8_t bus, uint16_t address, const uint8_t *bytes, size_t count, uint32_t limitMs) {
  using namespace rigLink;
  const int DRIVER_TIMED_OUT = 0x107;  // ESP_ERR_TIMEOUT
  tap::beforeWrite();
  const int error = core::writeI2c(bus, address, bytes, count, limitMs);
  const Answer failure = error == DRIVER_TIMED_OUT ? Answer::TimedOut : Answer::None;
  tap::I2cWrite(address, bytes, count).end(error ? failure : Answer::Acknowledged);
  return error;
}

#define RIGLINK_TAP_NUMBER(Result, name, Number) \
  Result rigLinkTrue##name(spi_struct_t *spi, Number value) asm("spi" #name) __attribute__((weak)); \
  extern "C" Result rigLinkSpi##name(spi_struct_t *spi, Number value) { \
    rigLink::tapSpi(spi, &value, sizeof value, sizeof value); \
    return rigLinkTrue##name(spi, value); \
  }
RIGLINK_TAP_NUMBER(void, WriteByte, uint8_t)
RIGLINK_TAP_NUMBER(void, WriteWord, uint16_t)
RIGLINK_TAP_NUMBER(void, WriteLong, uint32_t)
RIGLINK_TAP_NUMBER(void, WriteByteNL, uint8_t)
RIGLINK_TAP_NUMBER(void, WriteShortNL, uint16_t)
RIGLINK_TAP_NUMBER(void, WriteLongNL, uint32_t)
RIGLINK_TAP_NUMBER(uint8_t, TransferByte, uint8_t)
RIGLINK_TAP_NUMBER(uint16_t, TransferWord, uint16_t)
RIGLINK_TAP_NUMBER(uint32_t, TransferLong, uint32_t)
RIGLINK_TAP_NUMBER(uint8_t, TransferByteNL, uint8_t)
RIGLINK_TAP_NUMBER(uint16_t, TransferShortNL, uint16_t)
RIGLINK_TAP_NUMBER(uint32_t, TransferLongNL, uint32_t)

#define RIGLINK_TAP_WRITE(name, width) \
  void rigLinkTrue##name(spi_struct_t *spi, const void *data, uint32_t size) asm("spi" #name) __attribute__((weak)); \
  extern "C" void rigLinkSpi##name(spi_struct_t *spi, const void *data, uint32_t size) { \
    rigLink::tapSpi(spi, data, size, width); \
    rigLinkTrue##name(spi, data, size); \
  }
RIGLINK_TAP_WRITE(WriteNL, 1)
RIGLINK_TAP_WRITE(WritePixelsNL, 2)

#define RIGLINK_TAP_TRANSFER(name) \
  void rigLinkTrue##name(spi_struct_t *spi, const void *data, uint8_t *reply, uint32_t size) asm("spi" #name) \
      __attribute__((weak)); \
  extern "C" void rigLinkSpi##name(spi_struct_t *spi, const void *data, uint8_t *reply, uint32_t size) { \
    rigLink::tapSpi(spi, data, size); \
    rigLinkTrue##name(spi, data, reply, size); \
  }
RIGLINK_TAP_TRANSFER(TransferBytes)
RIGLINK_TAP_TRANSFER(TransferBytesNL)
#endif
