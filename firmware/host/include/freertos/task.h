// FreeRTOS's tasks, delays and notifications.
#pragma once
#define INC_TASK_H

#include <freertos/FreeRTOS.h>

HOST_BEGIN_C
typedef void *TaskHandle_t;
typedef TaskHandle_t xTaskHandle;
typedef void (*TaskFunction_t)(void *argument);
typedef enum { eNoAction, eSetBits, eIncrement, eSetValueWithOverwrite, eSetValueWithoutOverwrite } eNotifyAction;
#define tskIDLE_PRIORITY 0U
#define tskNO_AFFINITY 0x7FFFFFFF

BaseType_t xTaskCreatePinnedToCore(TaskFunction_t function, const char *name, uint32_t stackBytes, void *argument,
                                   UBaseType_t priority, TaskHandle_t *task, BaseType_t core);
#define xTaskCreate(...) xTaskCreatePinnedToCore(__VA_ARGS__, tskNO_AFFINITY)
#define xTaskCreateUniversal xTaskCreatePinnedToCore
void vTaskDelete(TaskHandle_t task);
void vTaskSuspend(TaskHandle_t task);
void vTaskResume(TaskHandle_t task);
#define xTaskResumeFromISR vTaskResume
TaskHandle_t xTaskGetCurrentTaskHandle(void);
char *pcTaskGetName(TaskHandle_t task);
UBaseType_t uxTaskPriorityGet(TaskHandle_t task);
void vTaskPrioritySet(TaskHandle_t task, UBaseType_t priority);
UBaseType_t uxTaskGetStackHighWaterMark(TaskHandle_t task);

void vTaskDelay(TickType_t ticks);
BaseType_t xTaskDelayUntil(TickType_t *last, TickType_t period);
TickType_t xTaskGetTickCount(void);
#define vTaskDelayUntil xTaskDelayUntil
#define xTaskGetTickCountFromISR xTaskGetTickCount
#define taskYIELD() vTaskDelay(0)
#define taskENTER_CRITICAL portENTER_CRITICAL
#define taskEXIT_CRITICAL portEXIT_CRITICAL
#define taskENTER_CRITICAL_ISR portENTER_CRITICAL
#define taskEXIT_CRITICAL_ISR portEXIT_CRITICAL

BaseType_t xTaskNotify(TaskHandle_t task, uint32_t value, eNotifyAction action);
BaseType_t xTaskNotifyWait(uint32_t clearOnEntry, uint32_t clearOnExit, uint32_t *value, TickType_t wait);
uint32_t ulTaskNotifyTake(BaseType_t clear, TickType_t wait);
#define xTaskNotifyGive(task) xTaskNotify(task, 0, eIncrement)
#define vTaskNotifyGiveFromISR(task, woken) xTaskNotifyGive(task)
#define xTaskNotifyFromISR(task, value, action, woken) xTaskNotify(task, value, action)
HOST_END_C
