#include <SPI.h>

#include "host.h"

using namespace host;

SPIClass SPI(VSPI);

static uint8_t mirrored(uint8_t byte) {
  uint8_t result = 0;
  for (int place = 0; place < 8; place++) result = result << 1 | bitRead(byte, place);
  return result;
}

void SPIClass::writeBytes(const uint8_t *data, uint32_t size) {
  bool selected = wiring.address < 0 && (wiring.cs < 0 || drivesLow(wiring.cs));
  if (!begun_ || !selected || drivesLow(wiring.reset)) return;
  Record kind = drivesLow(wiring.dc) ? PANEL_COMMAND : PANEL_DATA;
  if (bitOrder_ == MSBFIRST) return tap(kind, data, size);
  while (size--) {
    uint8_t byte = mirrored(*data++);
    tap(kind, &byte);
  }
}

void SPIClass::writePixels(const void *pixels, uint32_t size) {
  const uint8_t *bytes = static_cast<const uint8_t *>(pixels);
  if (bitOrder_ != MSBFIRST) return writeBytes(bytes, size);
  uint8_t swapped[256];
  for (uint32_t count; size > 1; size -= count, bytes += count) {
    count = min<uint32_t>(size & ~1, sizeof swapped);
    for (uint32_t at = 0; at < count; at++) swapped[at] = bytes[at ^ 1];
    writeBytes(swapped, count);
  }
}

void SPIClass::write32(uint32_t data) {
  write16(bitOrder_ == MSBFIRST ? data >> 16 : data);
  write16(bitOrder_ == MSBFIRST ? data : data >> 16);
}

void SPIClass::transferBytes(const uint8_t *data, uint8_t *reply, uint32_t size) {
  if (data) writeBytes(data, size);
  if (reply) memset(reply, 0, size);
}
