// SPI past the Arduino core, as TFT_eSPI drives it: through the controller's registers, and through ESP-IDF's driver.
#include <driver/spi_master.h>
#include <soc/spi_reg.h>

#include <deque>

#include "spi.h"

using namespace host;

volatile HostSpiRegisters hostSpiRegisters[SPI_PORTS];

void host::flushSpiRegisters() {
  for (int number = HSPI; number <= VSPI; number++) {
    auto &registers = const_cast<HostSpiRegisters &>(hostSpiRegisters[number]);
    if (!(registers.command & HOST_SPI_USR)) continue;
    registers.command = 0;
    const size_t size = std::min<size_t>((registers.mosiBits + 1) / 8, sizeof registers.words);
    spiPorts[number].put(registers.words, size);
    spiPorts[number].owed += spiPorts[number].duration(size);
  }
}

uint32_t hostPollSpi() {
  flushSpiRegisters();
  const Time owed = spiPorts[HSPI].owed + spiPorts[VSPI].owed;
  spiPorts[HSPI].owed = spiPorts[VSPI].owed = 0;
  spendOnBus(owed);
  return HOST_SPI_USR;
}

struct spi_device_t {
  spi_t *port;
  spi_device_interface_config_t config;
  std::deque<spi_transaction_t *> done;
};

static spi_t *portOf(spi_host_device_t host) { return &spiPorts[host + 1]; }

esp_err_t spi_bus_initialize(spi_host_device_t host, const spi_bus_config_t *config, int) {
  spi_t *port = portOf(host);
  port->attach(port->clock, config->sclk_io_num);
  port->attach(port->data, config->mosi_io_num);
  return ESP_OK;
}

esp_err_t spi_bus_add_device(spi_host_device_t host, const spi_device_interface_config_t *config,
                             spi_device_handle_t *device) {
  if (config->command_bits || config->address_bits) hostUnmodelled("an SPI device with command or address bits");
  *device = new spi_device_t{portOf(host), *config, {}};
  return ESP_OK;
}

esp_err_t spi_bus_remove_device(spi_device_handle_t device) {
  delete device;
  return ESP_OK;
}

esp_err_t spi_device_transmit(spi_device_handle_t device, spi_transaction_t *transaction) {
  spi_t *port = device->port;
  const int select = port->select;
  const void *bytes = transaction->flags & SPI_TRANS_USE_TXDATA ? transaction->tx_data : transaction->tx_buffer;
  spiSetClockDiv(port, spiFrequencyToClockDiv(device->config.clock_speed_hz));
  port->select = device->config.spics_io_num;
  if (device->config.pre_cb) device->config.pre_cb(transaction);
  if (bytes) port->send(bytes, transaction->length / 8);
  if (device->config.post_cb) device->config.post_cb(transaction);
  port->select = select;
  return ESP_OK;
}

// DMA does not run beside the sketch here: the bytes have gone by the time that this returns.
esp_err_t spi_device_queue_trans(spi_device_handle_t device, spi_transaction_t *transaction, TickType_t) {
  device->done.push_back(transaction);
  return spi_device_transmit(device, transaction);
}

esp_err_t spi_device_get_trans_result(spi_device_handle_t device, spi_transaction_t **transaction, TickType_t wait) {
  if (!waitUntil(afterTicks(wait), [device] { return !device->done.empty(); })) return ESP_ERR_TIMEOUT;
  *transaction = device->done.front();
  device->done.pop_front();
  return ESP_OK;
}
