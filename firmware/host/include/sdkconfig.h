// The chip that this layer stands for: the first ESP32, with two cores.
#pragma once

#define CONFIG_IDF_TARGET_ESP32 1
#define CONFIG_FREERTOS_HZ 1000
#define SOC_CPU_CORES_NUM 2
#define SOC_GPIO_PIN_COUNT 40
#define SOC_DAC_SUPPORTED 1
#define ARDUINO_RUNNING_CORE 1

// The calls of both Arduino-ESP32 2 and 3 are here. A sketch that asks is told 2.0.14, unless its flags say otherwise.
#ifndef ESP_ARDUINO_VERSION_MAJOR
#define ESP_ARDUINO_VERSION_MAJOR 2
#endif
#define ESP_ARDUINO_VERSION_MINOR 0
#define ESP_ARDUINO_VERSION_PATCH 14
#define ESP_ARDUINO_VERSION_VAL(major, minor, patch) ((major) << 16 | (minor) << 8 | (patch))
#define ESP_ARDUINO_VERSION ESP_ARDUINO_VERSION_VAL(ESP_ARDUINO_VERSION_MAJOR, 0, 14)
#define ESP_IDF_VERSION_MAJOR (ESP_ARDUINO_VERSION_MAJOR + 2)
#define ESP_IDF_VERSION_VAL ESP_ARDUINO_VERSION_VAL
#define ESP_IDF_VERSION ESP_IDF_VERSION_VAL(ESP_IDF_VERSION_MAJOR, 4, 6)
