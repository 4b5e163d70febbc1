// What passes between this process and the rig. rig/targets/host/records.py is the other end.
//
// The process runs only when it is told to. It appends reports to a log in shared memory, and when it needs the rig it
// writes a byte to its standard output, and reads orders from its standard input up to the next Run.
#pragma once

#include <stdint.h>

namespace host {

typedef uint64_t Time;  // nanoseconds of board time
typedef uint64_t Pins;  // a bit for each GPIO

// `size` bytes of data follow it.
struct Record {
  uint32_t kind, size;
  Time time, until;  // a write on a bus lasts from one to the other
  uint64_t a, b;
};

const uint32_t LOG_BYTES = 1 << 20;
struct Log {
  uint64_t used;
  Time now;
  uint8_t records[LOG_BYTES];
};

// How often each basic block has run, and where it is. A block goes by its address, which wraps round.
const uint32_t BLOCKS = 1 << 16, BLOCK_BYTES = 4;
struct Coverage {
  uint32_t hits[BLOCKS], places[BLOCKS];
};

enum class Report : uint32_t {
  Tick,           // a: 1 if setup() has returned
  Pins,           // a: levels, b: outputs
  PinsRead,       // data: struct PinsRead
  BusUsed,        // a: 1 for SPI, b: clock pin * 256 + data pin
  Spi,            // a: the bus's index, b: levels
  I2cWrite,       // a: address
  I2cRead,        // a: address * 2, plus 1 for a transfer's first bytes, b: count. The rig sends an Answer
  I2cUnanswered,  // a: address, b: 1 for a read
  Serial,
  SoundFormat,    // a: frames a second, b: channels * 256 + bytes in a sample
  Sound,          // a: 1 if it is not silence; data: samples, if they are wanted
  Store,          // a: the key's length, b: 1 to erase it; data: key and value
  Restart,        // a: esp_reset_reason_t, b: esp_sleep_wakeup_cause_t; data: RTC memory
  OutOfMemory,    // a: the bytes that were asked for
  Note,           // data: text
  // These have a text of `a` bytes, and then the addresses of the calls under way.
  Halted,         // b: 1 if loop() has read a button since it last drew. Time goes on
  Stuck,
  Fault,
  Unmodelled,
};

enum class Order : uint32_t {
  Run,        // until `time`, or for `a` ticks; it stops sooner whenever the rig is needed
  Boot,       // at `time`. a: esp_reset_reason_t, b: esp_sleep_wakeup_cause_t; data: RTC memory
  Setup,      // data: struct Setup
  Bus,        // a: 1 for SPI, b: clock pin * 256 + data pin; data: its selects
  Addresses,  // data: for each I2C address, 1 more than the index of the bus on which it answers, or 0
  Drive,      // from `time` on. a: pin, b: 0 low, 1 high, 2 let go
  Switches,   // data: pairs of pins that are joined
  Analog,     // a: pin, b: its reading, of 12 bits
  Serial,
  Store,      // as the report
  Answer,
  Where,      // end with a Stuck report from the task that runs loop()
  Fork,       // data: the rig's process id; a, b: its descriptors of the copy's pipes. The answer is a byte, 1 if it worked
};

struct Setup {
  Pins watched, urgent, controls, pullUps, pullDowns;
  uint64_t seed;
  Time slice;  // of a tick, or 0 if a tick is a pass of loop()
  Time pass;   // if not 0, each pass of loop() takes this long, and buses take no time
  uint64_t linked, soundWanted;
};

// How each pin was set up when it was last read.
struct PinsRead {
  Pins used, outputs, pulledUp, pulledDown, analog;
};

}  // namespace host
