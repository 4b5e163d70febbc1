// FreeRTOS's event groups.
#pragma once

#include <freertos/task.h>

HOST_BEGIN_C
typedef struct EventGroupDef_t *EventGroupHandle_t;
typedef uint32_t EventBits_t;

EventGroupHandle_t xEventGroupCreate(void);
EventBits_t xEventGroupSetBits(EventGroupHandle_t group, EventBits_t bits);
EventBits_t xEventGroupClearBits(EventGroupHandle_t group, EventBits_t bits);
EventBits_t xEventGroupWaitBits(EventGroupHandle_t group, EventBits_t bits, BaseType_t clear, BaseType_t all,
                                TickType_t wait);
#define xEventGroupGetBits(group) xEventGroupClearBits(group, 0)
#define xEventGroupSetBitsFromISR(group, bits, woken) (xEventGroupSetBits(group, bits) != 0)
HOST_END_C
