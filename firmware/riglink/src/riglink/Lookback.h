// Shortens traffic by pointing at what was sent before, as in LZ77: a game sends much the same bytes for each sprite
// that it draws. It is for chips with RAM to spare. docs/protocol.md has the format.
#pragma once

#include "Frames.h"

namespace rigLink {
namespace lookback {

const uint16_t WINDOW_BYTES = 2048, MOST_WAITING = 512;
const uint8_t LONGEST_STEP = 0x7F, IS_MATCH = 0x80, SHORTEST_MATCH = 4;

typedef void (*Output)(uint8_t byte);

static uint8_t window[WINDOW_BYTES];
static uint32_t added, sent;  // bytes since the boot

inline uint8_t &at(uint32_t place) { return window[place % WINDOW_BYTES]; }

struct Match {
  uint8_t length;
  uint16_t distance;
};

inline Match longestMatch(uint32_t place) {
  const uint8_t most = added - place < LONGEST_STEP ? added - place : LONGEST_STEP;
  const uint16_t farthest = place < WINDOW_BYTES - MOST_WAITING ? place : WINDOW_BYTES - MOST_WAITING;
  Match best = {};
  for (uint16_t distance = 1; distance <= farthest && best.length < most; distance++) {
    uint8_t length = 0;
    while (length < most && at(place + length) == at(place + length - distance)) length++;
    if (length > best.length) best = {length, distance};
  }
  return best;
}

inline void sendPlain(uint32_t end, Output output) {
  if (sent != end) output(end - sent);
  while (sent != end) output(at(sent++));
}

inline void flush(Output output) {
  for (uint32_t place = sent; place != added;) {
    const Match match = longestMatch(place);
    if (match.length >= SHORTEST_MATCH) {
      sendPlain(place, output);
      output(IS_MATCH | match.length);
      output(match.distance);
      output(match.distance >> 8);
      place += match.length;
      sent = place;
    } else if (++place - sent == LONGEST_STEP) {
      sendPlain(place, output);
    }
  }
  sendPlain(added, output);
}

inline void add(uint8_t byte, Output output) {
  at(added++) = byte;
  if (added - sent == MOST_WAITING) flush(output);
}

}  // namespace lookback
}  // namespace rigLink
