// SPI through the Arduino core's HAL. Nothing answers, so every read gives zeros.
#include "spi.h"

using namespace host;

spi_t host::spiPorts[SPI_PORTS];

static const uint32_t APB_HZ = 80000000;

static uint8_t mirrored(uint8_t byte) {
  uint8_t result = 0;
  for (int place = 0; place < 8; place++) result = result << 1 | bitRead(byte, place);
  return result;
}

void spi_struct_t::attach(int &role, int pin) {
  role = pin;
  busIsKnown = false;
}

void spi_struct_t::put(const void *bytes, size_t size) {
  if (!busIsKnown) bus = useBus(true, clock, data);
  busIsKnown = true;
  noteTraffic();
  if (bus < 0) return;
  const Pins high = (levels | ~outputs) & buses[bus].selects & ~only(select);
  if (!lowBitFirst) reportJoined(Report::Spi, bus, high, bytes, size);
  for (size_t at = 0; lowBitFirst && at < size; at++) {
    const uint8_t byte = mirrored(static_cast<const uint8_t *>(bytes)[at]);
    reportJoined(Report::Spi, bus, high, &byte, 1);
  }
  reportLasts(duration(size));
}

// A millisecond's worth at a time, so that a slice of time can end in the middle.
void spi_struct_t::send(const void *bytes, size_t size) {
  flushSpiRegisters();
  const size_t most = hz / 8000 + 1;
  for (size_t done = 0, count; done < size; done += count) {
    count = std::min(most, size - done);
    put(static_cast<const uint8_t *>(bytes) + done, count);
    spendOnBus(duration(count));
  }
}

// The divider is the plain ratio here, not the register's fields.
uint32_t spiFrequencyToClockDiv(uint32_t hz) { return hz ? (APB_HZ + hz - 1) / hz : APB_HZ; }
void spiSetClockDiv(spi_t *spi, uint32_t divider) {
  if (spi) spi->hz = APB_HZ / constrain(divider, 1U, APB_HZ);
}

void spiSetBitOrder(spi_t *spi, uint8_t order) {
  if (spi) spi->lowBitFirst = order == SPI_LSBFIRST;
}

uint8_t spiGetBitOrder(spi_t *spi) { return spi && spi->lowBitFirst ? SPI_LSBFIRST : SPI_MSBFIRST; }

spi_t *spiStartBus(uint8_t number, uint32_t divider, uint8_t, uint8_t order) {
  if (number >= SPI_PORTS) return nullptr;
  spiSetClockDiv(&spiPorts[number], divider);
  spiSetBitOrder(&spiPorts[number], order);
  return &spiPorts[number];
}

void spiStopBus(spi_t *spi) { *spi = {}; }
void spiAttachSCK(spi_t *spi, int8_t pin) {
  spi->attach(spi->clock, pin >= 0 ? pin : spi == &spiPorts[VSPI] ? SCK : 14);
}
void spiAttachMOSI(spi_t *spi, int8_t pin) {
  spi->attach(spi->data, pin >= 0 ? pin : spi == &spiPorts[VSPI] ? MOSI : 13);
}
void spiAttachSS(spi_t *spi, uint8_t, int8_t pin) {
  if (spi) spi->select = pin;
}

void spiTransaction(spi_t *spi, uint32_t divider, uint8_t, uint8_t order) {
  if (!spi) return;
  spi->lock.take();
  spiSetClockDiv(spi, divider);
  spiSetBitOrder(spi, order);
}

void spiEndTransaction(spi_t *spi) {
  flushSpiRegisters();
  if (spi) spi->lock.give();
}

static void sendBytes(spi_t *spi, const void *bytes, uint8_t *reply, size_t size) {
  if (spi) spi->send(bytes ? bytes : std::string(size, 0xFF).data(), size);
  if (reply) memset(reply, 0, size);
}

static uint32_t sendNumber(spi_t *spi, uint32_t number, size_t size) {
  if (spi && !spi->lowBitFirst) number = __builtin_bswap32(number) >> (32 - 8 * size);
  sendBytes(spi, &number, nullptr, size);
  return 0;
}

void spiWriteByte(spi_t *spi, uint8_t data) { sendNumber(spi, data, 1); }
void spiWriteWord(spi_t *spi, uint16_t data) { sendNumber(spi, data, 2); }
void spiWriteLong(spi_t *spi, uint32_t data) { sendNumber(spi, data, 4); }
void spiWriteByteNL(spi_t *spi, uint8_t data) { sendNumber(spi, data, 1); }
void spiWriteShortNL(spi_t *spi, uint16_t data) { sendNumber(spi, data, 2); }
void spiWriteLongNL(spi_t *spi, uint32_t data) { sendNumber(spi, data, 4); }
uint8_t spiTransferByte(spi_t *spi, uint8_t data) { return sendNumber(spi, data, 1); }
uint16_t spiTransferWord(spi_t *spi, uint16_t data) { return sendNumber(spi, data, 2); }
uint32_t spiTransferLong(spi_t *spi, uint32_t data) { return sendNumber(spi, data, 4); }
uint8_t spiTransferByteNL(spi_t *spi, uint8_t data) { return sendNumber(spi, data, 1); }
uint16_t spiTransferShortNL(spi_t *spi, uint16_t data) { return sendNumber(spi, data, 2); }
uint32_t spiTransferLongNL(spi_t *spi, uint32_t data) { return sendNumber(spi, data, 4); }
void spiWriteNL(spi_t *spi, const void *bytes, uint32_t size) { sendBytes(spi, bytes, nullptr, size); }
void spiTransferBytes(spi_t *spi, const uint8_t *bytes, uint8_t *reply, uint32_t size) {
  sendBytes(spi, bytes, reply, size);
}
void spiTransferBytesNL(spi_t *spi, const void *bytes, uint8_t *reply, uint32_t size) {
  sendBytes(spi, bytes, reply, size);
}

void spiWritePixelsNL(spi_t *spi, const void *pixels, uint32_t size) {
  std::string bytes(static_cast<const char *>(pixels), size);
  for (uint32_t at = 1; spi && !spi->lowBitFirst && at < size; at += 2) std::swap(bytes[at - 1], bytes[at]);
  sendBytes(spi, bytes.data(), nullptr, size);
}
