// The sending half of ESP-IDF's SPI driver.
#pragma once

#include <freertos/FreeRTOS.h>

HOST_BEGIN_C
typedef enum { SPI1_HOST, SPI2_HOST, SPI3_HOST } spi_host_device_t;
#define HSPI_HOST SPI2_HOST
#define VSPI_HOST SPI3_HOST
#define SPI_DMA_CH_AUTO 3
#define SPI_DEVICE_HALFDUPLEX (1 << 4)
#define SPI_DEVICE_NO_DUMMY (1 << 6)
#define SPI_TRANS_USE_TXDATA (1 << 3)

typedef struct {
  int mosi_io_num, miso_io_num, sclk_io_num, quadwp_io_num, quadhd_io_num;
  int data4_io_num, data5_io_num, data6_io_num, data7_io_num, max_transfer_sz;
  uint32_t flags;
  int intr_flags;
} spi_bus_config_t;

typedef struct spi_transaction_t {
  uint32_t flags;
  uint16_t cmd;
  uint64_t addr;
  size_t length, rxlength;  // in bits
  void *user;
  union {
    const void *tx_buffer;
    uint8_t tx_data[4];
  };
} spi_transaction_t;

typedef void (*transaction_cb_t)(spi_transaction_t *transaction);
typedef struct {
  uint8_t command_bits, address_bits, dummy_bits, mode;
  uint16_t duty_cycle_pos, cs_ena_pretrans;
  uint8_t cs_ena_posttrans;
  int clock_speed_hz, input_delay_ns, spics_io_num;
  uint32_t flags;
  int queue_size;
  transaction_cb_t pre_cb, post_cb;
} spi_device_interface_config_t;
typedef struct spi_device_t *spi_device_handle_t;

esp_err_t spi_bus_initialize(spi_host_device_t host, const spi_bus_config_t *config, int dmaChannel);
static inline esp_err_t spi_bus_free(spi_host_device_t host) {
  return host <= SPI3_HOST ? ESP_OK : ESP_ERR_INVALID_ARG;
}
esp_err_t spi_bus_add_device(spi_host_device_t host, const spi_device_interface_config_t *config,
                             spi_device_handle_t *device);
esp_err_t spi_bus_remove_device(spi_device_handle_t device);
esp_err_t spi_device_transmit(spi_device_handle_t device, spi_transaction_t *transaction);
esp_err_t spi_device_queue_trans(spi_device_handle_t device, spi_transaction_t *transaction, TickType_t wait);
esp_err_t spi_device_get_trans_result(spi_device_handle_t device, spi_transaction_t **transaction, TickType_t wait);
#define spi_device_polling_transmit spi_device_transmit
HOST_END_C
