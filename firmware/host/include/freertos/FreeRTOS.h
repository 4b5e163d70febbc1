// FreeRTOS's types, and its critical sections. A tick is 1 ms.
#pragma once

#include <assert.h>
#include <esp_system.h>

HOST_BEGIN_C
typedef int BaseType_t;
typedef unsigned UBaseType_t;
typedef uint32_t TickType_t;
typedef TickType_t portTickType;
#define portBASE_TYPE int

#define pdFALSE 0
#define pdTRUE 1
#define pdFAIL 0
#define pdPASS 1
#define errQUEUE_FULL 0
#define portMAX_DELAY 0xFFFFFFFFU
#define portTICK_PERIOD_MS 1U
#define portTICK_RATE_MS 1U
#define pdMS_TO_TICKS(ms) ((TickType_t)(ms))
#define pdTICKS_TO_MS(ticks) ((TickType_t)(ticks))
#define configTICK_RATE_HZ 1000
#define configMAX_PRIORITIES 25
#define configMINIMAL_STACK_SIZE 768
#define configASSERT assert
#define PRO_CPU_NUM 0
#define APP_CPU_NUM 1

typedef struct {
  uint32_t owner, count;
} portMUX_TYPE;
#define portMUX_INITIALIZER_UNLOCKED {0, 0}

void vPortEnterCritical(void);
void vPortExitCritical(void);
void portDISABLE_INTERRUPTS(void);
void portENABLE_INTERRUPTS(void);
BaseType_t xPortGetCoreID(void);
BaseType_t xPortInIsrContext(void);
#define portENTER_CRITICAL(mux) vPortEnterCritical()
#define portEXIT_CRITICAL(mux) vPortExitCritical()
#define portENTER_CRITICAL_ISR portENTER_CRITICAL
#define portEXIT_CRITICAL_ISR portEXIT_CRITICAL
#define portYIELD_FROM_ISR(...) ((void)0)  // the scheduler always chooses again after a handler
#define pvPortMalloc malloc
#define vPortFree free
#define xPortGetFreeHeapSize esp_get_free_heap_size
HOST_END_C
