// ESP-IDF's restarts, random numbers, heap and placing of code.
#pragma once

#include <esp_err.h>

#define IRAM_ATTR
#define DRAM_ATTR
#define ARDUINO_ISR_ATTR
#define ICACHE_RAM_ATTR
#define ICACHE_FLASH_ATTR
#define EXT_RAM_ATTR
#define DMA_ATTR __attribute__((aligned(4)))
#define RTC_NOINIT_ATTR __attribute__((section("rtc_noinit")))
#define RTC_DATA_ATTR __attribute__((section("rtc_data")))
#define ESP_INTR_FLAG_LEVEL1 (1 << 1)
#define ESP_INTR_FLAG_IRAM (1 << 10)

// The core is built with its log off.
#define ESP_LOGE(...) ((void)0)
#define ESP_LOGW ESP_LOGE
#define ESP_LOGI ESP_LOGE
#define ESP_LOGD ESP_LOGE
#define ESP_LOGV ESP_LOGE

#define MALLOC_CAP_32BIT (1 << 1)
#define MALLOC_CAP_8BIT (1 << 2)
#define MALLOC_CAP_DMA (1 << 3)
#define MALLOC_CAP_SPIRAM (1 << 10)
#define MALLOC_CAP_INTERNAL (1 << 11)
#define MALLOC_CAP_DEFAULT (1 << 12)

HOST_BEGIN_C
typedef enum {
  ESP_RST_UNKNOWN,
  ESP_RST_POWERON,
  ESP_RST_EXT,
  ESP_RST_SW,
  ESP_RST_PANIC,
  ESP_RST_INT_WDT,
  ESP_RST_TASK_WDT,
  ESP_RST_WDT,
  ESP_RST_DEEPSLEEP,
  ESP_RST_BROWNOUT,
  ESP_RST_SDIO,
} esp_reset_reason_t;

__attribute__((noreturn)) void esp_restart(void);
esp_reset_reason_t esp_reset_reason(void);
uint32_t esp_random(void);

void *heap_caps_malloc(size_t size, uint32_t capabilities);
size_t heap_caps_get_free_size(uint32_t capabilities);
size_t heap_caps_get_largest_free_block(uint32_t capabilities);
static inline void heap_caps_free(void *block) { free(block); }
static inline uint32_t esp_get_free_heap_size(void) { return heap_caps_get_free_size(MALLOC_CAP_DEFAULT); }

void delayMicroseconds(uint32_t us);
static inline void ets_delay_us(uint32_t us) { delayMicroseconds(us); }
static inline void esp_rom_delay_us(uint32_t us) { delayMicroseconds(us); }
HOST_END_C
