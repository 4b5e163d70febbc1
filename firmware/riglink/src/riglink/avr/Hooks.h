// What every C++ file of a sketch and its libraries sees on an AVR. Buses.h is the other end.
#pragma once

#include "../Hooks.h"

// Every write of the Wire library goes through this function of its C driver.
#pragma redefine_extname twi_writeTo rigLinkTwiWriteTo

#ifdef SPDR
extern "C" {
extern bool rigLinkIsTapping;
void rigLinkSpiWrite(uint8_t byte);
}

// SPI.transfer() is inline, and many drivers write the data register themselves, so the register is what is tapped.
extern "C++" {
struct RigLinkSpiData {
  __attribute__((always_inline)) uint8_t operator=(uint8_t byte) const {
    if (rigLinkIsTapping) rigLinkSpiWrite(byte);
    SPDR = byte;
    return byte;
  }
  __attribute__((always_inline)) operator uint8_t() const { return SPDR; }
  __attribute__((always_inline)) volatile uint8_t *operator&() const { return &SPDR; }
};
}
#undef SPDR
#define SPDR (RigLinkSpiData{})
#endif
