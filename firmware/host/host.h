// What the parts of the host layer share. rig/targets/host is the other end.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace host {

// How the rig has wired the board: file descriptors and pin numbers, or -1. They come on the command line.
struct Wiring {
  int tap;            // a pipe for the records below; the process ends when no one is left to read it
  int levels;         // a file with a byte for each pin: 'L' or 'H' if something outside drives it
  int dc, cs, reset;  // the panel's pins
  int address;        // the panel's, if it is on I2C and not on SPI
  int soundWanted;    // 0 or 1
};
extern Wiring wiring;

// A record is one of these letters, a 32-bit count and that many bytes. Neighbours of one kind may be joined.
enum Record : char {
  BOOT = 'B',
  TICK_ENDED = 'T',  // a byte for each tick
  PIN_MODE = 'M',    // a pin, then its mode
  PANEL_RESET = 'R',
  PANEL_COMMAND = 'C',
  PANEL_DATA = 'D',
  PANEL_I2C = 'I',     // one whole write, never joined to another
  SOUND_FORMAT = 'F',  // 32 bits each: channels, bytes in a sample, frames a second
  SOUND = 'S',
};
void tap(Record kind, const void *bytes = "", size_t count = 1);
void flushTap();

// Whether the sketch is driving this pin low. A pin that is not an output drives nothing.
bool drivesLow(int pin);

}  // namespace host
