#include <SPI.h>

SPIClass SPI(VSPI);

void SPIClass::begin(int8_t clock, int8_t input, int8_t output, int8_t select) {
  if (spi_) return;  // so a library's own begin() leaves the pins that the sketch chose
  spi_ = spiStartBus(number_, spiFrequencyToClockDiv(SPISettings()._clock), SPI_MODE0, SPI_MSBFIRST);
  if (!spi_) return;
  const bool usual = clock < 0 && input < 0 && output < 0 && select < 0;
  select_ = !usual ? select : number_ == VSPI ? SS : 15;
  spiAttachSCK(spi_, clock);
  spiAttachMOSI(spi_, output);
}

void SPIClass::end() {
  if (spi_) spiStopBus(spi_);
  spi_ = nullptr;
}

void SPIClass::beginTransaction(SPISettings settings) {
  spiTransaction(spi_, spiFrequencyToClockDiv(settings._clock), settings._dataMode, settings._bitOrder);
  inTransaction_ = true;
}

void SPIClass::endTransaction() {
  if (!inTransaction_) return;
  inTransaction_ = false;
  spiEndTransaction(spi_);
}

void SPIClass::write(uint8_t data) { (inTransaction_ ? spiWriteByteNL : spiWriteByte)(spi_, data); }
void SPIClass::write16(uint16_t data) { (inTransaction_ ? spiWriteShortNL : spiWriteWord)(spi_, data); }
void SPIClass::write32(uint32_t data) { (inTransaction_ ? spiWriteLongNL : spiWriteLong)(spi_, data); }
void SPIClass::writeBytes(const uint8_t *bytes, uint32_t size) { spiWriteNL(spi_, bytes, size); }
void SPIClass::writePixels(const void *pixels, uint32_t size) { spiWritePixelsNL(spi_, pixels, size); }
uint8_t SPIClass::transfer(uint8_t data) { return (inTransaction_ ? spiTransferByteNL : spiTransferByte)(spi_, data); }

uint16_t SPIClass::transfer16(uint16_t data) {
  return (inTransaction_ ? spiTransferShortNL : spiTransferWord)(spi_, data);
}

uint32_t SPIClass::transfer32(uint32_t data) {
  return (inTransaction_ ? spiTransferLongNL : spiTransferLong)(spi_, data);
}

void SPIClass::transferBytes(const uint8_t *bytes, uint8_t *reply, uint32_t size) {
  inTransaction_ ? spiTransferBytesNL(spi_, bytes, reply, size) : spiTransferBytes(spi_, bytes, reply, size);
}

void SPIClass::writePattern(const uint8_t *bytes, uint8_t size, uint32_t times) {
  while (times--) writeBytes(bytes, size);
}
