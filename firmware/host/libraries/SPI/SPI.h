// SPI, as a master. Its mode is not modelled, and it reads all zeros.
#pragma once

#include <Arduino.h>

#define SPI_HAS_TRANSACTION

class SPISettings {
 public:
  SPISettings(uint32_t hz = 1000000, uint8_t bitOrder = SPI_MSBFIRST, uint8_t mode = SPI_MODE0)
      : _clock(hz), _bitOrder(bitOrder), _dataMode(mode) {}
  uint32_t _clock;
  uint8_t _bitOrder, _dataMode;
};

class SPIClass {
 public:
  constexpr SPIClass(uint8_t number = HSPI) : number_(number) {}
  void begin(int8_t clock = -1, int8_t input = -1, int8_t output = -1, int8_t select = -1);
  void end();
  void beginTransaction(SPISettings settings);
  void endTransaction();
  void setHwCs(bool used) { spiAttachSS(spi_, 0, used ? select_ : -1); }
  void setBitOrder(uint8_t bitOrder) { spiSetBitOrder(spi_, bitOrder); }
  void setDataMode(uint8_t) {}
  void setFrequency(uint32_t hz) { spiSetClockDiv(spi_, spiFrequencyToClockDiv(hz)); }
  void setClockDivider(uint32_t divider) { spiSetClockDiv(spi_, divider); }
  spi_t *bus() { return spi_; }
  int8_t pinSS() { return select_; }

  void write(uint8_t data);
  void write16(uint16_t data);
  void write32(uint32_t data);
  void writeBytes(const uint8_t *bytes, uint32_t size);
  void writePixels(const void *pixels, uint32_t size);
  void writePattern(const uint8_t *bytes, uint8_t size, uint32_t times);
  uint8_t transfer(uint8_t data);
  uint16_t transfer16(uint16_t data);
  uint32_t transfer32(uint32_t data);
  void transfer(void *bytes, uint32_t size) { transferBytes((uint8_t *)bytes, (uint8_t *)bytes, size); }
  void transferBytes(const uint8_t *bytes, uint8_t *reply, uint32_t size);

 private:
  uint8_t number_;
  int8_t select_ = -1;
  bool inTransaction_ = false;
  spi_t *spi_ = nullptr;
};
extern SPIClass SPI;
