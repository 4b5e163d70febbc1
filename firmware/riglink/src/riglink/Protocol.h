// The numbers that go over the wire. docs/protocol.md is the specification, and rig/link/protocol.py the other end.
#pragma once

#include <stdint.h>

namespace rigLink {

const uint8_t PROTOCOL_VERSION = 2;
const uint32_t LINK_BAUD = 115200;

// A reply has its request's letter in lower case.
enum class Kind : char {
  Hello = 'H',
  Identify = 'I',
  Value = 'V',
  Start = 'S',
  Run = 'R',
  Dump = 'D',
  Paint = 'P',
  Memory = 'M',
  Bye = 'B',
  Traffic = 't',
  Stranger = '?',
  Refusal = '!',
};
inline Kind replyTo(Kind kind) { return Kind((char)kind | ('a' - 'A')); }

// How the rig wants setup(), or a run of ticks, done.
enum Option : uint8_t {
  RUN_LIVE = 1,       // a person is playing: waits are kept, and the buttons are the board's own
  RUN_TAPPED = 2,     // send what is written to the buses
  RUN_QUICK = 4,      // save time in ways that the rig may have to undo, by running the ticks again
  RUN_MUTED = 8,      // of the traffic, send only its checksums: the rig expects the same as before
  RUN_LOOKBACK = 16,  // the traffic may point at earlier traffic
};

// What a status says of its run.
enum Finding : uint8_t {
  HAS_DRAWN = 1,
  CHANGED_UNSENT = 2,      // in a quick run, the framebuffer changed on some tick that sent nothing
  CHANGED_UNDECLARED = 4,  // the framebuffer changed on a tick when RIGLINK_CHANGED was false
  COPY_DIFFERS = 8,        // what the traffic gives as a copy has another checksum than the framebuffer, which follows
  LOOKED_BACK = 16,        // the traffic is in the steps of Lookback.h
};

// In traffic, a byte stands for itself but for TOKEN_MARK, which a Token follows, or a count of bytes to repeat.
const uint8_t TOKEN_MARK = 0xD7, LONGEST_REPEAT = 0xF7;
enum class Token : uint8_t { Mark = 0, I2c = LONGEST_REPEAT + 1, Pins, Copy, Time };
enum class Answer : uint8_t { Acknowledged, None, TimedOut };

// The panel's pins, in the order in which the rig names them, which is that of their bits in a Pins token.
enum PanelPin : uint8_t { DC_SLOT, CS_SLOT, RESET_SLOT, PANEL_PINS };
const uint8_t LOW_BIT_FIRST = 1 << PANEL_PINS;

}  // namespace rigLink
