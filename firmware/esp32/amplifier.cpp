// Arduino-ESP32 3 still has the old driver, but that brings the old ADC driver with it. A program that holds both that
// and the one behind analogRead() aborts at boot.
#include "amplifier.h"

#include <esp_arduino_version.h>

static constexpr int BLOCKS = 8;

#if ESP_ARDUINO_VERSION_MAJOR >= 3
#include <driver/i2s_std.h>

static i2s_chan_handle_t channel;

bool amplifier::begin(uint32_t rate, int bitClockPin, int wordClockPin, int dataPin) {
  i2s_chan_config_t queue = I2S_CHANNEL_DEFAULT_CONFIG(I2S_NUM_0, I2S_ROLE_MASTER);
  queue.dma_desc_num = BLOCKS;
  queue.dma_frame_num = BLOCK;
  queue.auto_clear = true;

  i2s_std_config_t config = {};
  config.clk_cfg = I2S_STD_CLK_DEFAULT_CONFIG(rate);
  config.slot_cfg = I2S_STD_PHILIPS_SLOT_DEFAULT_CONFIG(I2S_DATA_BIT_WIDTH_16BIT, I2S_SLOT_MODE_STEREO);
  config.gpio_cfg.mclk = config.gpio_cfg.din = I2S_GPIO_UNUSED;
  config.gpio_cfg.bclk = gpio_num_t(bitClockPin);
  config.gpio_cfg.ws = gpio_num_t(wordClockPin);
  config.gpio_cfg.dout = gpio_num_t(dataPin);

  return i2s_new_channel(&queue, &channel, nullptr) == ESP_OK &&
         i2s_channel_init_std_mode(channel, &config) == ESP_OK && i2s_channel_enable(channel) == ESP_OK;
}

void amplifier::write(const void *frames, size_t bytes) {
  size_t written;
  i2s_channel_write(channel, frames, bytes, &written, 0);
}

#else
#include <driver/i2s.h>

bool amplifier::begin(uint32_t rate, int bitClockPin, int wordClockPin, int dataPin) {
  i2s_config_t config = {};
  config.mode = i2s_mode_t(I2S_MODE_MASTER | I2S_MODE_TX);
  config.sample_rate = rate;
  config.bits_per_sample = I2S_BITS_PER_SAMPLE_16BIT;
  config.channel_format = I2S_CHANNEL_FMT_RIGHT_LEFT;
  config.communication_format = I2S_COMM_FORMAT_STAND_I2S;
  config.dma_buf_count = BLOCKS;
  config.dma_buf_len = BLOCK;
  config.tx_desc_auto_clear = true;

  i2s_pin_config_t pins = {};
  pins.mck_io_num = pins.data_in_num = I2S_PIN_NO_CHANGE;
  pins.bck_io_num = bitClockPin;
  pins.ws_io_num = wordClockPin;
  pins.data_out_num = dataPin;

  return i2s_driver_install(I2S_NUM_0, &config, 0, nullptr) == ESP_OK && i2s_set_pin(I2S_NUM_0, &pins) == ESP_OK;
}

void amplifier::write(const void *frames, size_t bytes) {
  size_t written;
  i2s_write(I2S_NUM_0, frames, bytes, &written, 0);
}
#endif
