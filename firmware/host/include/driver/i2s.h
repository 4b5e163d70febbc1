// The transmitting half of ESP-IDF 4.4's I2S driver, which Arduino-ESP32 2 has.
#pragma once

#include <driver/i2s_types.h>

HOST_BEGIN_C
#define I2S_PIN_NO_CHANGE (-1)

typedef enum {
  I2S_MODE_MASTER = 1,
  I2S_MODE_SLAVE = 2,
  I2S_MODE_TX = 4,
  I2S_MODE_RX = 8,
  I2S_MODE_DAC_BUILT_IN = 16,
} i2s_mode_t;
typedef enum { I2S_BITS_PER_SAMPLE_16BIT = 16, I2S_BITS_PER_SAMPLE_32BIT = 32 } i2s_bits_per_sample_t;
typedef enum {
  I2S_COMM_FORMAT_STAND_I2S = 1,
  I2S_COMM_FORMAT_STAND_MSB = 2,
  I2S_COMM_FORMAT_I2S = 1,
  I2S_COMM_FORMAT_I2S_MSB = 1,
} i2s_comm_format_t;
typedef enum {
  I2S_CHANNEL_FMT_RIGHT_LEFT,
  I2S_CHANNEL_FMT_ALL_RIGHT,
  I2S_CHANNEL_FMT_ALL_LEFT,
  I2S_CHANNEL_FMT_ONLY_RIGHT,
  I2S_CHANNEL_FMT_ONLY_LEFT,
} i2s_channel_fmt_t;
typedef enum {
  I2S_DAC_CHANNEL_DISABLE,
  I2S_DAC_CHANNEL_RIGHT_EN,
  I2S_DAC_CHANNEL_LEFT_EN,
  I2S_DAC_CHANNEL_BOTH_EN,
} i2s_dac_mode_t;

typedef struct {
  i2s_mode_t mode;
  uint32_t sample_rate;
  i2s_bits_per_sample_t bits_per_sample;
  i2s_channel_fmt_t channel_format;
  i2s_comm_format_t communication_format;
  int intr_alloc_flags, dma_buf_count, dma_buf_len;
  bool use_apll, tx_desc_auto_clear;
  int fixed_mclk;
} i2s_config_t;

typedef struct {
  int mck_io_num, bck_io_num, ws_io_num, data_out_num, data_in_num;
} i2s_pin_config_t;

esp_err_t i2s_driver_install(i2s_port_t port, const i2s_config_t *config, int queueSize, void *queue);
esp_err_t i2s_driver_uninstall(i2s_port_t port);
esp_err_t i2s_set_pin(i2s_port_t port, const i2s_pin_config_t *pins);
esp_err_t i2s_set_dac_mode(i2s_dac_mode_t mode);
esp_err_t i2s_set_sample_rates(i2s_port_t port, uint32_t rate);
esp_err_t i2s_start(i2s_port_t port);
esp_err_t i2s_stop(i2s_port_t port);
esp_err_t i2s_write(i2s_port_t port, const void *bytes, size_t size, size_t *written, TickType_t wait);
static inline esp_err_t i2s_zero_dma_buffer(i2s_port_t port) {
  return port < I2S_NUM_MAX ? ESP_OK : ESP_ERR_INVALID_ARG;
}
HOST_END_C
