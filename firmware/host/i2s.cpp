#include <driver/i2s.h>

#include "host.h"

static bool installed, wired;

esp_err_t i2s_driver_install(i2s_port_t, const i2s_config_t *config, int, void *) {
  if (installed) return ESP_ERR_INVALID_STATE;
  bool fits = config->dma_buf_count >= 2 && config->dma_buf_count <= 128 && config->dma_buf_len >= 8 &&
              config->dma_buf_len <= 1024;
  if (!fits || !config->sample_rate || !config->bits_per_sample) return ESP_ERR_INVALID_ARG;
  if (!(config->mode & I2S_MODE_TX)) return ESP_ERR_INVALID_ARG;
  installed = true;
  uint32_t channels = config->channel_format < I2S_CHANNEL_FMT_ONLY_RIGHT ? 2 : 1;
  uint32_t format[] = {channels, uint32_t(config->bits_per_sample / 8), config->sample_rate};
  host::tap(host::SOUND_FORMAT, format, sizeof format);
  return ESP_OK;
}

esp_err_t i2s_set_pin(i2s_port_t, const i2s_pin_config_t *pins) {
  wired = installed && pins && pins->data_out_num != I2S_PIN_NO_CHANGE;
  return installed ? ESP_OK : ESP_ERR_INVALID_STATE;
}

esp_err_t i2s_write(i2s_port_t, const void *bytes, size_t size, size_t *written, TickType_t) {
  *written = installed ? size : 0;
  if (wired && host::wiring.soundWanted) host::tap(host::SOUND, bytes, size);
  return installed ? ESP_OK : ESP_ERR_INVALID_ARG;
}
