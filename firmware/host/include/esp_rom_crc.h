// The CRC-32 in the chip's ROM is zlib's. It is declared here so that zlib's headers need not be installed.
#pragma once

#include <stdint.h>

extern "C" unsigned long zlibCrc32(unsigned long sum, const uint8_t *bytes, unsigned count) asm("crc32");

inline uint32_t esp_rom_crc32_le(uint32_t sum, const uint8_t *bytes, uint32_t count) {
  return zlibCrc32(sum, bytes, count);
}
