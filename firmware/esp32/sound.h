// Synthesises the game's three cues, and streams them to an I2S amplifier such as the MAX98357A.
#pragma once

#include <stdint.h>

enum Cue : uint8_t { STEP, EAT, CRASH, CUE_COUNT };

class Sound {
 public:
  void begin(int bitClockPin, int wordClockPin, int dataPin);
  void play(Cue cue);

  // Queues the next `ms` milliseconds of sound. It never waits: what the driver has no room for is dropped.
  void feed(uint32_t ms);

 private:
  struct Voice {  // each cue has its own, so that cues can sound together
    uint32_t samplesLeft;
    uint32_t phase;  // a whole wave is 2^32
  };

  int16_t nextSample();

  Voice voices_[CUE_COUNT] = {};
  uint16_t noise_ = 1;
  uint32_t owed_ = 0;  // thousandths of a sample
  bool ready_ = false;
};
