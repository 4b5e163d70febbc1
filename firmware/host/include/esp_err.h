// ESP-IDF's results, and what all of this layer's headers need.
#pragma once

#include <sdkconfig.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
#define HOST_BEGIN_C extern "C" {
#define HOST_END_C }
#else
#define HOST_BEGIN_C
#define HOST_END_C
#endif

HOST_BEGIN_C
typedef int esp_err_t;
#define ESP_OK 0
#define ESP_FAIL -1
#define ESP_ERR_NO_MEM 0x101
#define ESP_ERR_INVALID_ARG 0x102
#define ESP_ERR_INVALID_STATE 0x103
#define ESP_ERR_NOT_FOUND 0x105
#define ESP_ERR_TIMEOUT 0x107
#define ESP_ERROR_CHECK(result) ((result) == ESP_OK ? (void)0 : abort())
static inline const char *esp_err_to_name(esp_err_t result) { return result == ESP_OK ? "ESP_OK" : "ERROR"; }

// Ends the run, saying that the sketch uses something that a host build does not have.
__attribute__((noreturn)) void hostUnmodelled(const char *what);
HOST_END_C
