// CRC-32 as in zlib and Ethernet, for frames and for screens.
#pragma once

#include <Arduino.h>

namespace rigLink {
namespace crc {

const uint32_t FIRST_SUM = 0xFFFFFFFF;

constexpr uint32_t entry(uint32_t value, uint8_t bits = 8) {
  return bits ? entry(value >> 1 ^ (value & 1 ? 0xEDB88320 : 0), bits - 1) : value;
}
#define RIGLINK_4(n) entry(n), entry(n + 1), entry(n + 2), entry(n + 3)
#define RIGLINK_16(n) RIGLINK_4(n), RIGLINK_4(n + 4), RIGLINK_4(n + 8), RIGLINK_4(n + 12)
#define RIGLINK_64(n) RIGLINK_16(n), RIGLINK_16(n + 16), RIGLINK_16(n + 32), RIGLINK_16(n + 48)
const uint32_t TABLE[256] PROGMEM = {RIGLINK_64(0), RIGLINK_64(64), RIGLINK_64(128), RIGLINK_64(192)};

inline uint32_t addByte(uint32_t sum, uint8_t byte) {
  const uint32_t *entry = &TABLE[(uint8_t)(sum ^ byte)];
#ifdef __AVR__
  // The line below, in 15 cycles. The compiler takes 22, and this is most of what RigLink does.
  asm("lpm %A0, Z+ \n eor %A0, %B0 \n"
      "lpm %B0, Z+ \n eor %B0, %C0 \n"
      "lpm %C0, Z+ \n eor %C0, %D0 \n"
      "lpm %D0, Z"
      : "+r"(sum), "+z"(entry));
  return sum;
#else
  return *entry ^ sum >> 8;
#endif
}

__attribute__((noinline)) inline uint32_t add(uint32_t sum, const uint8_t *bytes, size_t count) {
  for (const uint8_t *end = bytes + count; bytes != end; bytes++) sum = addByte(sum, *bytes);
  return sum;
}

inline uint32_t of(const uint8_t *bytes, size_t count) { return ~add(FIRST_SUM, bytes, count); }

}  // namespace crc
}  // namespace rigLink
