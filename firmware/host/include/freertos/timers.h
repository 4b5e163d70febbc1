// FreeRTOS's software timers.
#pragma once

#include <esp_timer.h>
#include <freertos/task.h>

HOST_BEGIN_C
typedef esp_timer_handle_t TimerHandle_t;
typedef void (*TimerCallbackFunction_t)(TimerHandle_t timer);

TimerHandle_t xTimerCreate(const char *name, TickType_t period, UBaseType_t repeats, void *id,
                           TimerCallbackFunction_t callback);
BaseType_t xTimerStart(TimerHandle_t timer, TickType_t wait);
BaseType_t xTimerChangePeriod(TimerHandle_t timer, TickType_t period, TickType_t wait);
void *pvTimerGetTimerID(TimerHandle_t timer);
#define xTimerReset xTimerStart
#define xTimerStartFromISR(timer, woken) xTimerStart(timer, 0)
#define xTimerResetFromISR xTimerStartFromISR
#define xTimerStop(timer, wait) (esp_timer_stop(timer) == ESP_OK)
#define xTimerDelete xTimerStop
#define xTimerIsTimerActive esp_timer_is_active
HOST_END_C
