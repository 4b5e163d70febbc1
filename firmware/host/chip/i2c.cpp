// The two I2C controllers, as masters.
#include <esp32-hal-i2c.h>

#include "chip.h"

using namespace host;

static const uint32_t USUAL_I2C_HZ = 100000, FASTEST_I2C_HZ = 1000000;

static struct I2cPort {
  bool open;
  int clock, data;
  uint32_t hz;
  Lock lock;
} i2cPorts[2];

// A start, nine clocks for each byte, and a stop.
static Time timeOnI2c(const I2cPort &port, size_t bytes) { return (9 * bytes + 2) * SECOND / port.hz; }

bool i2cIsInit(uint8_t number) { return number < 2 && i2cPorts[number].open; }

esp_err_t i2cInit(uint8_t number, int8_t data, int8_t clock, uint32_t hz) {
  if (number >= 2 || !only(data) || !only(clock)) return ESP_ERR_INVALID_ARG;
  i2cPorts[number] = {true, clock, data, 0, {}};
  return i2cSetClock(number, hz);
}

esp_err_t i2cDeinit(uint8_t number) {
  if (i2cIsInit(number)) i2cPorts[number].open = false;
  return ESP_OK;
}

esp_err_t i2cSetClock(uint8_t number, uint32_t hz) {
  if (!i2cIsInit(number)) return ESP_FAIL;
  i2cPorts[number].hz = hz ? std::min(hz, FASTEST_I2C_HZ) : USUAL_I2C_HZ;
  return ESP_OK;
}

esp_err_t i2cGetClock(uint8_t number, uint32_t *hz) {
  if (!i2cIsInit(number)) return ESP_FAIL;
  *hz = i2cPorts[number].hz;
  return ESP_OK;
}

// One transfer: a write unless `written` is null, and then a read if `readSize` is not 0.
static esp_err_t transfer(uint8_t number, int address, const uint8_t *written, size_t size, uint8_t *read,
                          size_t readSize) {
  if (!i2cIsInit(number)) return ESP_ERR_INVALID_STATE;
  if (inHandler) fail(Report::Stuck, "an interrupt handler uses Wire, which needs interrupts itself");
  I2cPort &port = i2cPorts[number];
  port.lock.take();
  spend(CALL);
  const bool answered = answers(useBus(false, port.clock, port.data), address, readSize);
  if (answered && written) {
    report(Report::I2cWrite, address, 0, written, size);
    reportLasts(timeOnI2c(port, 1 + size));
  }
  if (answered && readSize) {
    report(Report::I2cRead, address * 2 + 1, readSize);
    memcpy(read, askRig().data(), readSize);
  }
  spendOnBus(timeOnI2c(port, answered ? (written ? 1 + size : 0) + (readSize ? 1 + readSize : 0) : 1));
  port.lock.give();
  return answered ? ESP_OK : ESP_FAIL;
}

esp_err_t i2cWrite(uint8_t number, uint16_t address, const uint8_t *bytes, size_t size, uint32_t) {
  return transfer(number, address, bytes, size, nullptr, 0);
}

esp_err_t i2cWriteReadNonStop(uint8_t number, uint16_t address, const uint8_t *written, size_t size, uint8_t *read,
                              size_t readSize, uint32_t, size_t *count) {
  esp_err_t result = transfer(number, address, written, size, read, readSize);
  *count = result == ESP_OK ? readSize : 0;
  return result;
}

esp_err_t i2cRead(uint8_t number, uint16_t address, uint8_t *bytes, size_t size, uint32_t, size_t *count) {
  esp_err_t result = transfer(number, address, nullptr, 0, bytes, size);
  *count = result == ESP_OK ? size : 0;
  return result;
}
