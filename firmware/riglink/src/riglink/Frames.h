// Frames on the wire: SLIP (RFC 1055) around a kind, an id, a body and a CRC-32. Numbers are little-endian.
#pragma once

#include "Crc.h"
#if defined(__AVR__)
#include "avr/Port.h"
#elif defined(ESP32)
#include "esp32/Port.h"
#else
#error "RigLink has no port for this board; riglink/esp32 shows what one needs"
#endif

namespace rigLink {

const uint8_t SLIP_END = 0xC0, SLIP_ESC = 0xDB, SLIP_ESC_END = 0xDC, SLIP_ESC_ESC = 0xDD;

// One request. It lives on the stack, and only between ticks.
class Request {
 public:
  // Waits for a sound frame: for ever, or if `limitMs` is not 0, that long at most.
  bool receive(uint16_t limitMs) {
    const uint16_t start = core::nowMs();
    bool escaped = false;
    for (size = 0;;) {
      while (!port::available()) {
        if (limitMs && (uint16_t)(core::nowMs() - start) >= limitMs) return false;
        port::idle();
      }
      const uint8_t byte = port::read();
      if (byte == SLIP_END) {
        if (isSound()) return true;
        size = 0;
      } else if (byte != SLIP_ESC && size < sizeof bytes) {
        bytes[size++] = !escaped ? byte : byte == SLIP_ESC_END ? SLIP_END : SLIP_ESC;
      }
      escaped = byte == SLIP_ESC;
    }
  }

  Kind kind() const { return Kind(bytes[0]); }
  uint32_t id() const { return at<uint32_t>(1); }
  uint8_t bodySize() const { return size - HEAD_BYTES - CHECK_BYTES; }
  template <typename T> T body(uint8_t offset) const { return at<T>(HEAD_BYTES + offset); }

 private:
  static const uint8_t HEAD_BYTES = 5, LONGEST_BODY = 14, CHECK_BYTES = 4;

  template <typename T> T at(uint8_t offset) const {
    T value;
    memcpy(&value, bytes + offset, sizeof value);
    return value;
  }
  bool isSound() const {
    const uint8_t end = size - CHECK_BYTES;
    return size >= HEAD_BYTES + CHECK_BYTES && crc::of(bytes, end) == at<uint32_t>(end);
  }

  uint8_t bytes[HEAD_BYTES + LONGEST_BODY + CHECK_BYTES];
  uint8_t size;
};

// The frame that the board is sending. It goes out as it is written, so it needs no buffer.
namespace frame {

static uint32_t sum;

inline void escape(const uint8_t *bytes, size_t count) {
  while (count--) {
    uint8_t byte = *bytes++;
    if (byte == SLIP_END || byte == SLIP_ESC) {
      port::write(SLIP_ESC);
      byte = byte == SLIP_END ? SLIP_ESC_END : SLIP_ESC_ESC;
    }
    port::write(byte);
  }
}

inline void putBytes(const void *bytes, size_t count) {
  sum = crc::add(sum, (const uint8_t *)bytes, count);
  escape((const uint8_t *)bytes, count);
}

template <typename T> __attribute__((noinline)) void put(T value) { putBytes(&value, sizeof value); }

inline void putLine(const __FlashStringHelper *text) {
  for (const char *at = (const char *)text; at && pgm_read_byte(at); at++) put<uint8_t>(pgm_read_byte(at));
  put<uint8_t>('\n');
}

inline void begin(Kind kind, uint32_t id) {
  port::write(SLIP_END);
  sum = crc::FIRST_SUM;
  put((uint8_t)kind);
  put(id);
}

inline void end() {
  sum = ~sum;
  escape((const uint8_t *)&sum, sizeof sum);
  port::write(SLIP_END);
  port::endFrame();
}

}  // namespace frame

// A frame that ends when it goes out of scope.
struct Reply {
  Reply(Kind kind, uint32_t id) { frame::begin(kind, id); }
  ~Reply() { frame::end(); }
};

}  // namespace rigLink
