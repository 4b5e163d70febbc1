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

__attribute__((noinline)) inline uint32_t add(uint32_t sum, const uint8_t *bytes, size_t count) {
#ifdef __AVR__
  // The loop below, in 27 cycles a byte. The compiler takes over 40, and this is most of what RigLink does.
  if (!count) return sum;
  asm("1: ld r30, %a[bytes]+ \n"
      "eor r30, %A[sum] \n"
      "mul r30, %[entrySize] \n"
      "movw r30, r0 \n"
      "subi r30, lo8(-(%[table])) \n"
      "sbci r31, hi8(-(%[table])) \n"
      "lpm %A[sum], Z+ \n"
      "eor %A[sum], %B[sum] \n"
      "lpm %B[sum], Z+ \n"
      "eor %B[sum], %C[sum] \n"
      "lpm %C[sum], Z+ \n"
      "eor %C[sum], %D[sum] \n"
      "lpm %D[sum], Z \n"
      "subi %A[count], 1 \n"
      "sbci %B[count], 0 \n"
      "brne 1b \n"
      "clr __zero_reg__"
      : [sum] "+&r"(sum), [bytes] "+&x"(bytes), [count] "+&d"(count)
      : [entrySize] "r"((uint8_t)sizeof *TABLE), [table] "i"(TABLE)
      : "r30", "r31", "memory");
#else
  while (count--) sum = TABLE[(uint8_t)(sum ^ *bytes++)] ^ sum >> 8;
#endif
  return sum;
}

inline uint32_t of(const uint8_t *bytes, size_t count) { return ~add(FIRST_SUM, bytes, count); }

}  // namespace crc
}  // namespace rigLink
