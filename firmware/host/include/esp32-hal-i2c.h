// What Wire calls, under the real core's names.
#pragma once

#include <esp_err.h>

HOST_BEGIN_C
esp_err_t i2cInit(uint8_t number, int8_t data, int8_t clock, uint32_t hz);
esp_err_t i2cDeinit(uint8_t number);
bool i2cIsInit(uint8_t number);
esp_err_t i2cSetClock(uint8_t number, uint32_t hz);
esp_err_t i2cGetClock(uint8_t number, uint32_t *hz);
esp_err_t i2cWrite(uint8_t number, uint16_t address, const uint8_t *bytes, size_t size, uint32_t timeoutMs);
esp_err_t i2cRead(uint8_t number, uint16_t address, uint8_t *bytes, size_t size, uint32_t timeoutMs, size_t *count);
esp_err_t i2cWriteReadNonStop(uint8_t number, uint16_t address, const uint8_t *written, size_t size, uint8_t *read,
                              size_t readSize, uint32_t timeoutMs, size_t *count);
HOST_END_C
