// Compresses bus traffic straight onto the wire, in numbered frames. docs/protocol.md has the format.
#pragma once

#include "Lookback.h"
#include "Stopwatch.h"
#include "World.h"

namespace rigLink {

#if defined(RIGLINK_HOOKED) && !defined(RIGLINK_NO_TAP)
const bool CAN_TAP = true;
#else
const bool CAN_TAP = false;
#endif

namespace traffic {

// Times are not counted, so that a replay cuts the same frames, and the rig can make a whole from several spoilt ones.
const uint8_t FRAME_BYTES = 64;
const uint8_t SHORTEST_REPEAT = 3;

static uint32_t sum;       // of all that was put in this run, but for its times
static uint16_t frames;    // begun in this run
static uint8_t frameRoom;  // 0 if no frame is open
static uint8_t older, newer;  // the last two bytes that were not copies
static uint8_t repeats;       // bytes not yet sent, each equal to the one two before it
static struct {
  bool possible;
  uint16_t sent, end;  // the framebuffer has gone out on the bus from its start to `end`, and the rig knows of `sent`
  uint32_t sum;        // of those bytes, as they were then
} copy;

inline void closeFrame() {
  if (frameRoom) frame::end();
  frameRoom = 0;
}

inline bool looksBack() { return port::HAS_SPARE_RAM && (world.options & RUN_LOOKBACK); }

__attribute__((noinline)) inline void addToFrame(uint8_t byte) {
  if (!frameRoom) {
    frameRoom = FRAME_BYTES;
    frame::begin(Kind::Traffic, lastId);
    frame::put(frames++);
  }
  frame::put(byte);
  stopwatch::discountLap();
}

inline void sendCounted(uint8_t byte) {
  addToFrame(byte);
  if (!--frameRoom) frame::end();
}

__attribute__((noinline)) inline void put(uint8_t byte) {
  sum = crc::add(sum, &byte, 1);
  if (world.options & RUN_MUTED) return;
  if (looksBack()) return lookback::add(byte, sendCounted);
  sendCounted(byte);
}

inline void putUncounted(uint8_t byte) {
  if (looksBack()) return lookback::add(byte, sendCounted);
  addToFrame(byte);
}

inline void putWord(uint16_t word) {
  put(word);
  put(word >> 8);
}

inline void putLiteral(uint8_t byte) {
  put(byte);
  if (byte == TOKEN_MARK) put((uint8_t)Token::Mark);
}

// Sends whatever was held back in the hope of more like it.
__attribute__((noinline)) inline void flush() {
  if (repeats >= SHORTEST_REPEAT) {
    put(TOKEN_MARK);
    put(repeats);
  } else if (repeats) {
    if (repeats == 2) putLiteral(older);
    putLiteral(newer);
  } else if (copy.sent != copy.end) {
    put(TOKEN_MARK);
    put((uint8_t)Token::Copy);
    putWord(copy.end - copy.sent);
    copy.sent = copy.end;
  }
  repeats = 0;
}

inline void putToken(Token token) {
  flush();
  put(TOKEN_MARK);
  put((uint8_t)token);
}

inline void putTime(uint16_t ms) {
  flush();
  putUncounted(TOKEN_MARK);
  putUncounted((uint8_t)Token::Time);
  putUncounted(ms);
  putUncounted(ms >> 8);
}

// Most drivers send the whole framebuffer, in order. The rig can often guess that, so it need not cross the wire.
struct Match {
  bool found;
  uint32_t sum;  // what copy.sum becomes
};

__attribute__((noinline)) inline void match(const uint8_t *pixels, size_t count, Match &result) {
  const Screen screen = rigLinkSketchScreen();
  result.found = screen.format == Format::Mono && screen.bytes && count <= screen.size() - copy.end &&
                 !memcmp(pixels, screen.bytes + copy.end, count);
  copy.possible = result.found;
  if (result.found) result.sum = crc::add(copy.sum, pixels, count);
}

inline void putBytes(const uint8_t *bytes, size_t count, const Match &match) {
  if (match.found) {
    if (repeats) flush();
    copy.end += count;
    copy.sum = match.sum;
    return;
  }
  if (copy.sent != copy.end) flush();
  while (count--) {
    const uint8_t byte = *bytes++;
    const bool isRepeat = byte == older;
    if (!isRepeat || repeats == LONGEST_REPEAT) flush();
    if (isRepeat) {
      repeats++;
    } else {
      putLiteral(byte);
    }
    older = newer;
    newer = byte;
  }
}

inline void beginRun() {
  sum = crc::FIRST_SUM;
  frames = 0;
  older = newer = 0;
  copy = {bool(world.options & RUN_QUICK), 0, 0, crc::FIRST_SUM};
}

inline void endRun() {
  flush();
  if (looksBack()) lookback::flush(sendCounted);
  closeFrame();
}

}  // namespace traffic
}  // namespace rigLink
