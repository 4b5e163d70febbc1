// An SPI bus with the panel on it. Clock rate, mode and the choice of pins are not modelled, and it reads all zeros.
#pragma once

#include <Arduino.h>

#define SPI_HAS_TRANSACTION
#define SPI_LSBFIRST LSBFIRST
#define SPI_MSBFIRST MSBFIRST
#define HSPI 2
#define VSPI 3
#define SPI_MODE0 0
#define SPI_MODE1 1
#define SPI_MODE2 2
#define SPI_MODE3 3

class SPISettings {
 public:
  SPISettings() {}
  SPISettings(uint32_t, uint8_t bitOrder, uint8_t) : _bitOrder(bitOrder) {}
  uint8_t _bitOrder = MSBFIRST;
};

class SPIClass {
 public:
  constexpr SPIClass(uint8_t = HSPI) {}
  void begin(int8_t = -1, int8_t = -1, int8_t = -1, int8_t = -1) { begun_ = true; }
  void end() { begun_ = false; }
  void beginTransaction(SPISettings settings) { setBitOrder(settings._bitOrder); }
  void endTransaction() {}
  void setBitOrder(uint8_t bitOrder) { bitOrder_ = bitOrder; }
  void setDataMode(uint8_t) {}
  void setFrequency(uint32_t) {}

  void writeBytes(const uint8_t *data, uint32_t size);
  void writePixels(const void *pixels, uint32_t size);
  void write(uint8_t data) { writeBytes(&data, 1); }
  void write16(uint16_t data) { writePixels(&data, 2); }
  void write32(uint32_t data);
  void transferBytes(const uint8_t *data, uint8_t *reply, uint32_t size);
  void transfer(void *data, uint32_t size) { transferBytes((uint8_t *)data, (uint8_t *)data, size); }
  uint8_t transfer(uint8_t data) { return write(data), 0; }
  uint16_t transfer16(uint16_t data) { return write16(data), 0; }

 private:
  bool begun_ = false;
  uint8_t bitOrder_ = MSBFIRST;
};
extern SPIClass SPI;
