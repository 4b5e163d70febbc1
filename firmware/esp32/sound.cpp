#include "sound.h"

#include "amplifier.h"

namespace {

constexpr uint32_t RATE = 22050;
constexpr int32_t FULL_VOLUME = 19000;  // with all three cues at once, the sum still fits 16 bits
constexpr uint32_t HALF_WAVE = 1UL << 31;

enum Wave : uint8_t { TRIANGLE, PULSE, NOISE };

struct Tone {
  Wave wave;
  uint32_t hertz, ms;
  int32_t volumePercent;
};

constexpr Tone TONES[CUE_COUNT] = {
    {TRIANGLE, 200, 50, 20},  // step
    {PULSE, 600, 100, 70},    // eat
    {NOISE, 50, 500, 80},     // crash: a new random level, 50 times a second
};

}  // namespace

void Sound::begin(int bitClockPin, int wordClockPin, int dataPin) {
  ready_ = amplifier::begin(RATE, bitClockPin, wordClockPin, dataPin);
}

void Sound::play(Cue cue) { voices_[cue] = {TONES[cue].ms * RATE / 1000, 0}; }

void Sound::feed(uint32_t ms) {
  owed_ += ms * RATE;
  while (ready_ && owed_ >= 1000) {
    int16_t frames[amplifier::BLOCK][2];
    int count = 0;
    for (; count < amplifier::BLOCK && owed_ >= 1000; count++) {
      frames[count][0] = frames[count][1] = nextSample();
      owed_ -= 1000;
    }
    amplifier::write(frames, count * sizeof frames[0]);
  }
}

int16_t Sound::nextSample() {
  int32_t sum = 0;
  for (int cue = 0; cue < CUE_COUNT; cue++) {
    Voice &voice = voices_[cue];
    if (!voice.samplesLeft) continue;
    const Tone &tone = TONES[cue];
    const uint32_t stride = tone.hertz * uint32_t((1ULL << 32) / RATE);
    int32_t level;  // from -32768 to 32767
    if (tone.wave == TRIANGLE) {
      uint32_t phase = voice.phase + HALF_WAVE / 2;  // so that it sets out from zero
      level = int32_t((phase < HALF_WAVE ? phase : ~phase) >> 15) - 32768;
    } else if (tone.wave == PULSE) {
      level = voice.phase < HALF_WAVE ? 32767 : -32767;
    } else {
      if (voice.phase < stride) noise_ = noise_ * 25173 + 13849;
      level = noise_ - 32768;
    }
    sum += level * (FULL_VOLUME * tone.volumePercent / 100) / 32768;
    voice.phase += stride;
    voice.samplesLeft--;
  }
  return sum;
}
