// Tells the rig what the sketch and its libraries write to I2C and SPI, and when.
#pragma once

#include "Traffic.h"

extern "C" {
bool rigLinkIsTapping;  // true while a tick runs under the rig
}

namespace rigLink {
namespace tap {

const uint8_t LONGEST_DEBT_MS = 150;  // more than a display needs after its reset, and long enough to be seen
const uint8_t TIME_GRAIN_MS = 4;
const uint8_t ARE_PIXELS = 0x40;  // in the control byte of an OLED's I2C write
const uint8_t NO_HEADING = 0xFF, PINS_HEADING = 0xFE;  // neither is an I2C address

static bool wrote;       // on this tick
static uint8_t debtMs;   // waits that were skipped since this tick's last write
static uint16_t toldMs;  // the last time in this tick that the rig was told of
static port::Pin pins[PANEL_PINS];
static uint8_t resetPin;

// What the bytes that follow belong to. It is sent only when it changes.
static struct {
  uint8_t address;  // or one of the two headings above
  uint8_t first;    // the first byte of each I2C write, or the pins that are low
  uint16_t length;  // of each I2C write
} heading;

inline bool isSending() { return CAN_TAP && rigLinkIsTapping && (world.options & RUN_TAPPED); }

__attribute__((noinline)) inline void tellTime() {
  if (world.options & RUN_MUTED) return;
  const uint16_t ms = (stopwatch::busyUs(core::nowUs()) + stopwatch::waitedUs) / 1024;
  if ((uint16_t)(ms - toldMs) < TIME_GRAIN_MS) return;
  toldMs = ms;
  traffic::putTime(ms);
}

// A wait between two writes may be one that the display needs, or leave a picture to be seen, so it is made up for.
inline void beforeWait(uint32_t skippedMs) {
  if (!wrote) return;
  debtMs = skippedMs < (uint8_t)(LONGEST_DEBT_MS - debtMs) ? debtMs + skippedMs : LONGEST_DEBT_MS;
  if (!isSending() || heading.address == NO_HEADING) return;
  stopwatch::beginLap();
  tellTime();
  heading.address = NO_HEADING;
}

inline void beforeWrite() {
  if (!rigLinkIsTapping) return;
  wrote = world.paused = true;
  if (debtMs && port::mayWait()) stopwatch::pause(debtMs);
  debtMs = 0;
}

inline uint8_t lowPins() {
  return pins[DC_SLOT].isDrivenLow() << DC_SLOT | pins[CS_SLOT].isDrivenLow() << CS_SLOT |
         pins[RESET_SLOT].isDrivenLow() << RESET_SLOT;
}

inline void tellPins(uint8_t low) {
  if (heading.address == PINS_HEADING && heading.first == low) return;
  heading = {PINS_HEADING, low, 0};
  tellTime();
  traffic::putToken(Token::Pins);
  traffic::put(low);
}

inline void pinWritten(uint8_t pin) {
  if (pin != resetPin || !isSending()) return;
  beforeWrite();
  stopwatch::beginLap();
  tellPins(lowPins());
}

// Called before the bytes go out.
inline void spi(const uint8_t *bytes, size_t count, bool lowBitFirst) {
  if (!isSending()) return;
  stopwatch::beginLap();
  const uint8_t low = lowPins();
  tellPins(lowBitFirst ? low | LOW_BIT_FIRST : low);
  const bool isSelected = pins[CS_SLOT].isDrivenLow() || !pins[CS_SLOT].isOutput();
  if (isSelected) {
    traffic::Match match = {};
    if (traffic::copy.possible && !(low & 1 << DC_SLOT)) traffic::match(bytes, count, match);
    traffic::putBytes(bytes, count, match);
  }
  stopwatch::discountLap();
}

class I2cWrite {
 public:
  I2cWrite(uint8_t address, const uint8_t *bytes, size_t count) : address(address), bytes(bytes), count(count) {}

  // This part of the work can be done while the bytes are going out.
  void compare() {
    if (!CAN_TAP || compared || !traffic::copy.possible || count < 2 || !(bytes[0] & ARE_PIXELS)) return;
    compared = true;
    traffic::match(bytes + 1, count - 1, match);
  }

  void end(Answer answer) {
    if (!isSending()) return;
    stopwatch::beginLap();
    const uint16_t length = answer == Answer::Acknowledged ? count : 0;
    const uint8_t first = length ? bytes[0] : 0;
    if (length < 2 || heading.address != address || heading.first != first || heading.length != length) {
      heading = {address, first, length};
      tellTime();
      traffic::putToken(Token::I2c);
      traffic::put(address);
      traffic::put((uint8_t)answer);
      traffic::putWord(length);
      traffic::put(first);
    }
    if (length > 1) {
      compare();
      traffic::putBytes(bytes + 1, length - 1, match);
    }
    stopwatch::discountLap();
  }

 private:
  const uint8_t address, *const bytes;
  const size_t count;
  bool compared = false;
  traffic::Match match = {};
};

inline void beginRun() {
  traffic::beginRun();
  heading.address = NO_HEADING;
  toldMs = 0;
}

inline void beginTick() {
  wrote = false;
  debtMs = 0;
  rigLinkIsTapping = true;
}

// A run that sends its traffic ends with the first tick that has any.
inline void endTick() {
  if (wrote && isSending()) {
    stopwatch::beginLap();
    if (heading.address != NO_HEADING) tellTime();
    traffic::endRun();
    stopwatch::discountLap();
  }
  rigLinkIsTapping = false;
}

}  // namespace tap
}  // namespace rigLink

extern "C" void rigLinkDigitalWrite(uint8_t pin, uint8_t level) {
  rigLink::core::writePin(pin, level);
  rigLink::tap::pinWritten(pin);
}
