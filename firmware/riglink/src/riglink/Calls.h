// What a sketch may call.
#pragma once

#include <Arduino.h>

namespace rigLink {

// The rig's seed, or `otherwise` with no rig attached.
uint32_t seed(uint32_t otherwise);

// Report an event on this tick, by its place among the names in RIGLINK_EVENTS.
void event(uint8_t index);

// Tell the rig that the run cannot go on, and why: rigLink::fail(F("no panel answers")).
void fail(const __FlashStringHelper *reason);

// A wait that only makes up for fast hardware. Under the rig it is skipped, and is not on the clock.
void pace(unsigned long ms);

// These stand in for Arduino's calls: see RigLinkCalls.h.
int readDigital(uint8_t pin);
void wait(unsigned long ms);
unsigned long nowMs();
unsigned long nowUs();

// These two are inline, so that a sketch which never calls them does not link the core's driver for them.
bool readsSeed(uint8_t pin);
bool seedWasRead();
inline int readAnalog(uint8_t pin) { return readsSeed(pin) ? seed(0) : analogRead(pin); }
inline void seedRandom(unsigned long value) { randomSeed(seedWasRead() ? value : seed(value)); }

#ifdef __AVR__
// Stands in for Serial, whose buffers take 157 bytes of RAM. It prints at the link's baud rate, and reads nothing.
class Console : public Stream {
 public:
  void begin(unsigned long, uint8_t = 0) {}
  void end() {}
  operator bool() { return true; }
  int available() override { return 0; }
  int peek() override { return -1; }
  int read() override { return -1; }
  size_t write(uint8_t byte) override;
  size_t write(int byte) { return write((uint8_t)byte); }
  using Print::write;
};
extern Console console;
#endif

}  // namespace rigLink

// Called at the end of every tick under the rig. Emulators watch it to cut the display's traffic into ticks.
extern "C" void rigLinkTickEnded();
