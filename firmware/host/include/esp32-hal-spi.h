// What SPI calls, under the real core's names. Those that end in NL are for use within a transaction.
#pragma once

#include <esp_err.h>

#define FSPI 1
#define HSPI 2
#define VSPI 3
#define SPI_LSBFIRST 0
#define SPI_MSBFIRST 1
#define SPI_MODE0 0
#define SPI_MODE1 1
#define SPI_MODE2 2
#define SPI_MODE3 3
// Of an Uno's 16 MHz, as dividers of 80 MHz.
#define SPI_CLOCK_DIV2 10
#define SPI_CLOCK_DIV4 20
#define SPI_CLOCK_DIV8 40
#define SPI_CLOCK_DIV16 80
#define SPI_CLOCK_DIV32 160
#define SPI_CLOCK_DIV64 320
#define SPI_CLOCK_DIV128 640

HOST_BEGIN_C
typedef struct spi_struct_t spi_t;

spi_t *spiStartBus(uint8_t number, uint32_t divider, uint8_t mode, uint8_t bitOrder);
void spiStopBus(spi_t *spi);
void spiAttachSCK(spi_t *spi, int8_t pin);
void spiAttachMOSI(spi_t *spi, int8_t pin);
void spiAttachSS(spi_t *spi, uint8_t number, int8_t pin);
uint32_t spiFrequencyToClockDiv(uint32_t hz);
void spiSetClockDiv(spi_t *spi, uint32_t divider);
void spiSetBitOrder(spi_t *spi, uint8_t bitOrder);
uint8_t spiGetBitOrder(spi_t *spi);
void spiTransaction(spi_t *spi, uint32_t divider, uint8_t mode, uint8_t bitOrder);
void spiEndTransaction(spi_t *spi);

void spiWriteByte(spi_t *spi, uint8_t data);
void spiWriteWord(spi_t *spi, uint16_t data);
void spiWriteLong(spi_t *spi, uint32_t data);
uint8_t spiTransferByte(spi_t *spi, uint8_t data);
uint16_t spiTransferWord(spi_t *spi, uint16_t data);
uint32_t spiTransferLong(spi_t *spi, uint32_t data);
void spiTransferBytes(spi_t *spi, const uint8_t *bytes, uint8_t *reply, uint32_t size);

void spiWriteByteNL(spi_t *spi, uint8_t data);
void spiWriteShortNL(spi_t *spi, uint16_t data);
void spiWriteLongNL(spi_t *spi, uint32_t data);
void spiWriteNL(spi_t *spi, const void *bytes, uint32_t size);
void spiWritePixelsNL(spi_t *spi, const void *pixels, uint32_t size);
uint8_t spiTransferByteNL(spi_t *spi, uint8_t data);
uint16_t spiTransferShortNL(spi_t *spi, uint16_t data);
uint32_t spiTransferLongNL(spi_t *spi, uint32_t data);
void spiTransferBytesNL(spi_t *spi, const void *bytes, uint8_t *reply, uint32_t size);
HOST_END_C
