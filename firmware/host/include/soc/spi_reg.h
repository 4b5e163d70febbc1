// The SPI controller's registers for sending (ESP32 Technical Reference Manual, "SPI Controller").
//
// A write to plain memory cannot be noticed. But code that starts a transfer, or waits for one to end, names the bit
// SPI_USR. So that name is a call here, which first carries out whatever transfer has been started.
#pragma once

#include <esp_err.h>

HOST_BEGIN_C
typedef struct {
  uint32_t command, user, mosiBits, dma;
  uint32_t words[16];
  uint32_t beyond;  // TFT_eSPI writes one word too many, which on the chip lands in an unused register
} HostSpiRegisters;
extern volatile HostSpiRegisters hostSpiRegisters[4];
uint32_t hostPollSpi(void);
HOST_END_C

#define HOST_SPI_USR (1U << 18)
#define SPI_USR hostPollSpi()
#define SPI_USR_MOSI (1U << 27)
#define SPI_USR_MISO (1U << 28)
#define SPI_CK_OUT_EDGE (1U << 7)
#define SPI_DOUTDIN 1U
#define SPI_USR_MOSI_DBITLEN 0xFFFFFFU
#define SPI_USR_MOSI_DBITLEN_S 0

#define SPI_CMD_REG(port) ((uintptr_t)&hostSpiRegisters[port].command)
#define SPI_USER_REG(port) ((uintptr_t)&hostSpiRegisters[port].user)
#define SPI_MOSI_DLEN_REG(port) ((uintptr_t)&hostSpiRegisters[port].mosiBits)
#define SPI_DMA_CONF_REG(port) ((uintptr_t)&hostSpiRegisters[port].dma)
#define SPI_W0_REG(port) ((uintptr_t)hostSpiRegisters[port].words)
#define SPI_W1_REG(port) (SPI_W0_REG(port) + 4)
#define SPI_W2_REG(port) (SPI_W0_REG(port) + 8)
#define SPI_W3_REG(port) (SPI_W0_REG(port) + 12)
#define SPI_W4_REG(port) (SPI_W0_REG(port) + 16)
#define SPI_W5_REG(port) (SPI_W0_REG(port) + 20)
#define SPI_W6_REG(port) (SPI_W0_REG(port) + 24)
#define SPI_W7_REG(port) (SPI_W0_REG(port) + 28)
#define SPI_W8_REG(port) (SPI_W0_REG(port) + 32)
#define SPI_W9_REG(port) (SPI_W0_REG(port) + 36)
#define SPI_W10_REG(port) (SPI_W0_REG(port) + 40)
#define SPI_W11_REG(port) (SPI_W0_REG(port) + 44)
#define SPI_W12_REG(port) (SPI_W0_REG(port) + 48)
#define SPI_W13_REG(port) (SPI_W0_REG(port) + 52)
#define SPI_W14_REG(port) (SPI_W0_REG(port) + 56)
#define SPI_W15_REG(port) (SPI_W0_REG(port) + 60)

#define READ_PERI_REG(at) (*(volatile uint32_t *)(at))
#define WRITE_PERI_REG(at, value) (READ_PERI_REG(at) = (uint32_t)(value))
#define SET_PERI_REG_MASK(at, mask) (READ_PERI_REG(at) |= (mask))
#define SET_PERI_REG_BITS(at, mask, value, shift) \
  WRITE_PERI_REG(at, (READ_PERI_REG(at) & ~((mask) << (shift))) | ((value) & (mask)) << (shift))
