// What ESP-IDF's two I2S drivers share.
#pragma once

#include <driver/gpio.h>
#include <freertos/FreeRTOS.h>

typedef enum { I2S_NUM_0, I2S_NUM_1, I2S_NUM_MAX, I2S_NUM_AUTO = I2S_NUM_MAX } i2s_port_t;
