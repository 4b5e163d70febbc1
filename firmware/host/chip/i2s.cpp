// The transmitting half of I2S, through the drivers of ESP-IDF 4 and 5. Every sample goes to the rig.
#include <driver/i2s.h>
#include <driver/i2s_std.h>

#include "chip.h"

using namespace host;

static const size_t MOST_BYTES_REPORTED = 1 << 16;

struct i2s_channel_obj_t {
  bool installed, wired, enabled;
  uint32_t rate, channels, sampleBytes, queueFrames;
  Time playedBy;  // when the queue will be empty
  std::string lastFrame;

  size_t frameBytes() const { return channels * sampleBytes; }

  void setFormat(uint32_t newRate, uint32_t bits, uint32_t newChannels) {
    rate = newRate;
    sampleBytes = bits == 24 ? 4 : bits / 8;
    channels = newChannels;
    lastFrame.assign(frameBytes(), 0);
    report(Report::SoundFormat, rate, channels << 8 | sampleBytes);
  }

  // Silence is any level that does not change, since a converter rests at half its range.
  void play(const char *bytes, size_t size) {
    const size_t frame = frameBytes();
    const bool heard = memcmp(bytes, lastFrame.data(), frame) || memcmp(bytes, bytes + frame, size - frame);
    lastFrame.assign(bytes + size - frame, frame);
    playedBy = std::max(playedBy, now) + size / frame * SECOND / rate;
    if (wired && (given.soundWanted || (heard && given.linked))) {
      reportJoined(Report::Sound, heard, 0, bytes, given.soundWanted ? size : 0);
    }
  }

  size_t write(const char *bytes, size_t size, Time deadline) {
    const Time queueTime = queueFrames * SECOND / rate;
    const bool hurried = given.linked && deadline <= now;  // RigLink skips the waits in which the queue would drain
    size_t done = 0;
    spend(CALL);
    while (size - done >= frameBytes()) {
      if (hurried) playedBy = now;
      const Time queued = std::min(queueTime, std::max(playedBy, now) - now);
      const size_t room = (queueTime - queued) * rate / SECOND;
      const size_t frames = std::min({room, (size - done) / frameBytes(), MOST_BYTES_REPORTED / frameBytes()});
      if (frames) play(bytes + done, frames * frameBytes());
      done += frames * frameBytes();
      if (hurried || size - done < frameBytes()) continue;
      if (now >= deadline) break;
      waitUntil(std::min(deadline, std::max(now + US, playedBy - std::min(playedBy, queueTime / 2))));
    }
    return done;
  }
};

static i2s_channel_obj_t i2sPorts[I2S_NUM_MAX];

esp_err_t i2s_driver_install(i2s_port_t number, const i2s_config_t *config, int, void *) {
  if (config->mode & I2S_MODE_RX) hostUnmodelled("I2S input");
  i2s_channel_obj_t &port = i2sPorts[number];
  if (port.installed) return ESP_ERR_INVALID_STATE;
  const bool fits = config->dma_buf_count >= 2 && config->dma_buf_count <= 128 && config->dma_buf_len >= 8 &&
                    config->dma_buf_len <= 1024;
  if (!fits || !config->sample_rate || !config->bits_per_sample || !(config->mode & I2S_MODE_TX)) {
    return ESP_ERR_INVALID_ARG;
  }
  port.installed = port.enabled = true;
  port.queueFrames = config->dma_buf_count * config->dma_buf_len;
  const int channels = config->channel_format < I2S_CHANNEL_FMT_ONLY_RIGHT ? 2 : 1;
  port.setFormat(config->sample_rate, config->bits_per_sample, channels);
  return ESP_OK;
}

esp_err_t i2s_driver_uninstall(i2s_port_t number) { return i2s_del_channel(&i2sPorts[number]); }
esp_err_t i2s_start(i2s_port_t number) { return i2s_channel_enable(&i2sPorts[number]); }
esp_err_t i2s_stop(i2s_port_t number) { return i2s_channel_disable(&i2sPorts[number]); }

esp_err_t i2s_set_pin(i2s_port_t number, const i2s_pin_config_t *pins) {
  i2s_channel_obj_t &port = i2sPorts[number];
  port.wired = port.installed && (!pins || pins->data_out_num != I2S_PIN_NO_CHANGE);  // none: the built-in converter
  return port.installed ? ESP_OK : ESP_ERR_INVALID_STATE;
}

esp_err_t i2s_set_dac_mode(i2s_dac_mode_t mode) {
  i2sPorts[I2S_NUM_0].wired = mode != I2S_DAC_CHANNEL_DISABLE;
  return ESP_OK;
}

esp_err_t i2s_set_sample_rates(i2s_port_t number, uint32_t rate) {
  i2s_channel_obj_t &port = i2sPorts[number];
  if (!port.installed || !rate) return ESP_ERR_INVALID_STATE;
  port.setFormat(rate, 8 * port.sampleBytes, port.channels);
  return ESP_OK;
}

static esp_err_t writeSamples(i2s_chan_handle_t port, const void *bytes, size_t size, size_t *written,
                              TickType_t wait) {
  const bool ready = port->enabled && port->rate;
  const size_t count = ready ? port->write(static_cast<const char *>(bytes), size, afterTicks(wait)) : 0;
  if (written) *written = count;
  return !ready ? ESP_ERR_INVALID_STATE : count < size ? ESP_ERR_TIMEOUT : ESP_OK;
}

esp_err_t i2s_write(i2s_port_t number, const void *bytes, size_t size, size_t *written, TickType_t wait) {
  return writeSamples(&i2sPorts[number], bytes, size, written, wait) == ESP_ERR_INVALID_STATE ? ESP_FAIL : ESP_OK;
}

esp_err_t i2s_new_channel(const i2s_chan_config_t *config, i2s_chan_handle_t *out, i2s_chan_handle_t *in) {
  if (in) hostUnmodelled("I2S input");
  i2s_channel_obj_t &port = i2sPorts[config->id == I2S_NUM_AUTO ? i2sPorts[0].installed : config->id];
  if (port.installed) return ESP_ERR_NOT_FOUND;
  if (config->dma_desc_num < 2 || !config->dma_frame_num) return ESP_ERR_INVALID_ARG;
  port.installed = true;
  port.queueFrames = config->dma_desc_num * config->dma_frame_num;
  *out = &port;
  return ESP_OK;
}

esp_err_t i2s_channel_init_std_mode(i2s_chan_handle_t port, const i2s_std_config_t *config) {
  if (!config->clk_cfg.sample_rate_hz || !config->slot_cfg.data_bit_width) return ESP_ERR_INVALID_ARG;
  port->wired = config->gpio_cfg.dout != I2S_GPIO_UNUSED;
  port->setFormat(config->clk_cfg.sample_rate_hz, config->slot_cfg.data_bit_width, config->slot_cfg.slot_mode);
  return ESP_OK;
}

esp_err_t i2s_channel_enable(i2s_chan_handle_t port) {
  port->enabled = port->rate;
  return port->enabled ? ESP_OK : ESP_ERR_INVALID_STATE;
}

esp_err_t i2s_channel_disable(i2s_chan_handle_t port) {
  port->enabled = false;
  return ESP_OK;
}

esp_err_t i2s_del_channel(i2s_chan_handle_t port) {
  *port = {};
  return ESP_OK;
}

esp_err_t i2s_channel_write(i2s_chan_handle_t port, const void *bytes, size_t size, size_t *written, uint32_t ms) {
  return writeSamples(port, bytes, size, written, ms);
}
