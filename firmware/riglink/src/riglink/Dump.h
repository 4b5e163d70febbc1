// Compresses the framebuffer straight onto the wire. Most of a game's screen repeats the pixel before it or the row above.
#pragma once

#include "Frames.h"
#include "Sketch.h"

namespace rigLink {
namespace dump {

const size_t REPLY_BYTES = 128;  // a reply ends once it is this long, so that a noisy line still gets some through
const size_t SHORTEST_COPY = 3, LONGEST_COPY = 0x3FFF, LONGEST_LITERAL = 64;
const uint8_t COPY_PIXEL = 0x80, COPY_ROW = 0xC0;

// How many bytes from `at` equal those `distance` before them.
inline size_t repeats(const Screen &screen, size_t at, size_t distance, size_t most) {
  if (at < distance) return 0;
  const size_t left = screen.size() - at;
  const uint8_t *here = screen.bytes + at, *earlier = here - distance;
  size_t count = 0;
  while (count < left && count < most && here[count] == earlier[count]) count++;
  return count;
}

inline bool copyStartsAt(const Screen &screen, size_t at) {
  return repeats(screen, at, screen.pixelBytes(), SHORTEST_COPY) == SHORTEST_COPY ||
         repeats(screen, at, screen.rowBytes(), SHORTEST_COPY) == SHORTEST_COPY;
}

inline void put(const Screen &screen, size_t at) {
  for (size_t sent = 0, count; at < screen.size() && sent < REPLY_BYTES; at += count) {
    if (copyStartsAt(screen, at)) {
      const size_t ofPixel = repeats(screen, at, screen.pixelBytes(), LONGEST_COPY);
      const size_t ofRow = repeats(screen, at, screen.rowBytes(), LONGEST_COPY);
      count = ofRow > ofPixel ? ofRow : ofPixel;
      frame::put<uint8_t>((ofRow > ofPixel ? COPY_ROW : COPY_PIXEL) | count >> 8);
      frame::put<uint8_t>(count);
      sent += 2;
    } else {
      count = 1;
      while (count < LONGEST_LITERAL && at + count < screen.size() && !copyStartsAt(screen, at + count)) count++;
      frame::put<uint8_t>(count);
      frame::putBytes(screen.bytes + at, count);
      sent += 1 + count;
    }
  }
}

}  // namespace dump
}  // namespace rigLink
