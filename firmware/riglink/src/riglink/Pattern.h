// Paints a test pattern for a camera into the framebuffer, one colour at a time. docs/protocol.md gives the formula.
#pragma once

#include "Sketch.h"

namespace rigLink {

struct Pattern {
  uint8_t seed, grain, inks;
  uint8_t ink, colour[2];  // the one ink that is painted now, and its bytes in the framebuffer

  __attribute__((noinline)) void paint(const Screen &screen) const {
    for (uint16_t y = 0; y < screen.height; y++) {
      const bool edge = y == 0 || y == screen.height - 1;
      const uint16_t line = screen.format == Format::Mono ? y / 8 : y;
      uint8_t *row = const_cast<uint8_t *>(screen.bytes) + line * screen.rowBytes();
      const uint8_t bit = 1 << y % 8;
      for (uint16_t x = 0; x < screen.width; x++) {
        if (ink != (edge || x == 0 || x == screen.width - 1 ? inks - 1 : inkAt(x >> grain, y >> grain))) continue;
        if (screen.format == Format::Mono) {
          row[x] = colour[0] ? row[x] | bit : row[x] & ~bit;
        } else {
          memcpy(row + x * screen.pixelBytes(), colour, screen.pixelBytes());
        }
      }
    }
  }

  uint8_t inkAt(uint16_t x, uint16_t y) const {
    uint16_t mixed = x * 0x9E37u + y * 0x79B9u;
    mixed = (mixed ^ mixed >> 7 ^ seed) * 0x2C1Bu;
    mixed = (mixed ^ mixed >> 8) * 0x9E3Bu;
    return (mixed >> 8) * inks >> 8;
  }
};

}  // namespace rigLink
