// What every C++ file of a sketch and its libraries sees on an ESP32. Buses.h is the other end.
#pragma once

#if __has_include(<esp_arduino_version.h>)  // version 2 or 3 of the core; in version 1, these calls are different
#include "../Hooks.h"

#pragma redefine_extname pinMode rigLinkPinMode

// The Wire and SPI libraries write through these functions of the core's C drivers, but for SPI.transferBits() and an
// I2C write that a read follows with no stop.
#pragma redefine_extname i2cWrite rigLinkI2cWrite
#pragma redefine_extname spiWriteByte rigLinkSpiWriteByte
#pragma redefine_extname spiWriteWord rigLinkSpiWriteWord
#pragma redefine_extname spiWriteLong rigLinkSpiWriteLong
#pragma redefine_extname spiWriteByteNL rigLinkSpiWriteByteNL
#pragma redefine_extname spiWriteShortNL rigLinkSpiWriteShortNL
#pragma redefine_extname spiWriteLongNL rigLinkSpiWriteLongNL
#pragma redefine_extname spiWriteNL rigLinkSpiWriteNL
#pragma redefine_extname spiWritePixelsNL rigLinkSpiWritePixelsNL
#pragma redefine_extname spiTransferByte rigLinkSpiTransferByte
#pragma redefine_extname spiTransferWord rigLinkSpiTransferWord
#pragma redefine_extname spiTransferLong rigLinkSpiTransferLong
#pragma redefine_extname spiTransferBytes rigLinkSpiTransferBytes
#pragma redefine_extname spiTransferByteNL rigLinkSpiTransferByteNL
#pragma redefine_extname spiTransferShortNL rigLinkSpiTransferShortNL
#pragma redefine_extname spiTransferLongNL rigLinkSpiTransferLongNL
#pragma redefine_extname spiTransferBytesNL rigLinkSpiTransferBytesNL
#endif
