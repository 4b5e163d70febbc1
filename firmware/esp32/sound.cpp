#include "sound.h"

#include <driver/i2s.h>

namespace {

constexpr uint32_t RATE = 22050;
constexpr int32_t FULL_VOLUME = 19000;  // with all three cues at once, the sum still fits 16 bits
constexpr uint32_t HALF_WAVE = 1UL << 31;
constexpr int BLOCK = 128;  // samples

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
  i2s_config_t config = {};
  config.mode = i2s_mode_t(I2S_MODE_MASTER | I2S_MODE_TX);
  config.sample_rate = RATE;
  config.bits_per_sample = I2S_BITS_PER_SAMPLE_16BIT;
  // The one channel goes to both sides: in its own 16-bit mono mode, this chip swaps each pair of samples.
  config.channel_format = I2S_CHANNEL_FMT_RIGHT_LEFT;
  config.communication_format = I2S_COMM_FORMAT_STAND_I2S;
  config.dma_buf_count = 8;
  config.dma_buf_len = BLOCK;
  config.tx_desc_auto_clear = true;  // silence, not a loop, while a rig holds the game still

  i2s_pin_config_t pins = {};
  pins.mck_io_num = pins.data_in_num = I2S_PIN_NO_CHANGE;
  pins.bck_io_num = bitClockPin;
  pins.ws_io_num = wordClockPin;
  pins.data_out_num = dataPin;

  ready_ = i2s_driver_install(I2S_NUM_0, &config, 0, nullptr) == ESP_OK && i2s_set_pin(I2S_NUM_0, &pins) == ESP_OK;
}

void Sound::play(Cue cue) { voices_[cue] = {TONES[cue].ms * RATE / 1000, 0}; }

void Sound::feed(uint32_t ms) {
  owed_ += ms * RATE;
  while (ready_ && owed_ >= 1000) {
    int16_t frames[BLOCK][2];
    int count = 0;
    for (; count < BLOCK && owed_ >= 1000; count++, owed_ -= 1000) frames[count][0] = frames[count][1] = nextSample();
    size_t written;
    i2s_write(I2S_NUM_0, frames, count * sizeof frames[0], &written, 0);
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
