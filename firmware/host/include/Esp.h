// The object `ESP`.
#pragma once

#include <esp32-hal.h>

#include "WString.h"

class EspClass {
 public:
  [[noreturn]] void restart() { esp_restart(); }
  [[noreturn]] void deepSleep(uint64_t us) {
    esp_sleep_enable_timer_wakeup(us);
    esp_deep_sleep_start();
  }
  uint32_t getHeapSize() { return esp_get_free_heap_size(); }
  uint32_t getFreeHeap() { return esp_get_free_heap_size(); }
  uint32_t getMinFreeHeap() { return esp_get_free_heap_size(); }
  uint32_t getMaxAllocHeap() { return heap_caps_get_largest_free_block(MALLOC_CAP_DEFAULT); }
  uint32_t getPsramSize() { return heap_caps_get_free_size(MALLOC_CAP_SPIRAM); }
  uint32_t getFreePsram() { return heap_caps_get_free_size(MALLOC_CAP_SPIRAM); }
  uint32_t getCpuFreqMHz() { return getCpuFrequencyMhz(); }
  uint32_t getCycleCount() { return micros() * getCpuFrequencyMhz(); }
  uint32_t getSketchSize() { return 0; }  // there is no image in flash
  String getSketchMD5() { return String(); }
  uint32_t getFlashChipSize() { return 4 << 20; }
  uint8_t getChipCores() { return SOC_CPU_CORES_NUM; }
  uint8_t getChipRevision() { return 3; }
  const char *getChipModel() { return "ESP32-D0WD-V3"; }
};
extern EspClass ESP;
