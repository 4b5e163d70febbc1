// Frames on the wire: SLIP (RFC 1055) around a kind, an id, a body and a CRC-32. Numbers are little-endian.
#pragma once

#include "Crc.h"
#if defined(__AVR__)
#include "PortAvr.h"
#elif defined(ESP32)
#include "PortEsp32.h"
#else
#error "RigLink has no port for this board; riglink/PortEsp32.h shows what one needs"
#endif

namespace rigLink {

const uint8_t SLIP_END = 0xC0, SLIP_ESC = 0xDB, SLIP_ESC_END = 0xDC, SLIP_ESC_ESC = 0xDD;

// One request. It lives on the stack, and only between ticks, when the sketch is using none.
class Request {
 public:
  // Waits for a sound frame: for ever, or if `limitMs` is not 0, that long at most.
  bool receive(uint16_t limitMs) {
    const uint16_t start = millis();
    bool escaped = false;
    for (size = 0;;) {
      while (!port::available()) {
        if (limitMs && (uint16_t)(millis() - start) >= limitMs) return false;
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

  char kind() const { return bytes[0]; }
  uint32_t id() const { return at<uint32_t>(1); }
  uint8_t bodySize() const { return size - HEAD - CHECK; }
  template <typename T> T body(uint8_t offset) const { return at<T>(HEAD + offset); }

 private:
  static const uint8_t HEAD = 5, CHECK = 4;

  template <typename T> T at(uint8_t offset) const {
    T value;
    memcpy(&value, bytes + offset, sizeof value);
    return value;
  }
  bool isSound() const { return size >= HEAD + CHECK && crc::of(bytes, size - CHECK) == at<uint32_t>(size - CHECK); }

  uint8_t bytes[HEAD + 7 + CHECK];
  uint8_t size;
};

// One reply. It goes out as it is written, and ends when it goes out of scope.
class Reply {
 public:
  Reply(char kind, uint32_t id) {
    port::write(SLIP_END);
    put(kind);
    put(id);
  }
  ~Reply() {
    const uint32_t check = ~sum;
    send((const uint8_t *)&check, sizeof check);
    port::write(SLIP_END);
  }

  void put(const uint8_t *bytes, size_t count) {
    sum = crc::add(sum, bytes, count);
    send(bytes, count);
  }
  template <typename T> void put(T value) { put((const uint8_t *)&value, sizeof value); }
  void putLine(const __FlashStringHelper *text) {
    for (const char *at = (const char *)text; at && pgm_read_byte(at); at++) put<uint8_t>(pgm_read_byte(at));
    put('\n');
  }

 private:
  static void send(const uint8_t *bytes, size_t count) {
    while (count--) {
      uint8_t byte = *bytes++;
      if (byte == SLIP_END || byte == SLIP_ESC) {
        port::write(SLIP_ESC);
        byte = byte == SLIP_END ? SLIP_ESC_END : SLIP_ESC_ESC;
      }
      port::write(byte);
    }
  }

  uint32_t sum = crc::START;
};

}  // namespace rigLink
