// FreeRTOS's queues and semaphores.
#pragma once

#include <freertos/task.h>

HOST_BEGIN_C
typedef struct QueueDefinition *QueueHandle_t;
typedef QueueHandle_t SemaphoreHandle_t, xQueueHandle, xSemaphoreHandle;
enum { queueSEND_TO_BACK, queueSEND_TO_FRONT, queueOVERWRITE };

QueueHandle_t xQueueCreate(UBaseType_t length, UBaseType_t itemSize);
void vQueueDelete(QueueHandle_t queue);
BaseType_t xQueueReset(QueueHandle_t queue);
BaseType_t xQueueGenericSend(QueueHandle_t queue, const void *item, TickType_t wait, BaseType_t place);
BaseType_t xQueueReceive(QueueHandle_t queue, void *item, TickType_t wait);
BaseType_t xQueuePeek(QueueHandle_t queue, void *item, TickType_t wait);
UBaseType_t uxQueueMessagesWaiting(QueueHandle_t queue);
UBaseType_t uxQueueSpacesAvailable(QueueHandle_t queue);
#define xQueueSend(queue, item, wait) xQueueGenericSend(queue, item, wait, queueSEND_TO_BACK)
#define xQueueSendToBack xQueueSend
#define xQueueSendToFront(queue, item, wait) xQueueGenericSend(queue, item, wait, queueSEND_TO_FRONT)
#define xQueueOverwrite(queue, item) xQueueGenericSend(queue, item, 0, queueOVERWRITE)
#define xQueueSendFromISR(queue, item, woken) xQueueSend(queue, item, 0)
#define xQueueSendToBackFromISR xQueueSendFromISR
#define xQueueOverwriteFromISR(queue, item, woken) xQueueOverwrite(queue, item)
#define xQueueReceiveFromISR(queue, item, woken) xQueueReceive(queue, item, 0)

SemaphoreHandle_t xSemaphoreCreateCounting(UBaseType_t most, UBaseType_t count);
SemaphoreHandle_t xSemaphoreCreateMutex(void);
BaseType_t xSemaphoreTakeRecursive(SemaphoreHandle_t mutex, TickType_t wait);
BaseType_t xSemaphoreGiveRecursive(SemaphoreHandle_t mutex);
#define xSemaphoreCreateBinary() xSemaphoreCreateCounting(1, 0)
#define xSemaphoreCreateRecursiveMutex xSemaphoreCreateMutex
#define vSemaphoreDelete vQueueDelete
#define uxSemaphoreGetCount uxQueueMessagesWaiting
#define xSemaphoreTake(semaphore, wait) xQueueReceive(semaphore, NULL, wait)
#define xSemaphoreGive(semaphore) xQueueSend(semaphore, NULL, 0)
#define xSemaphoreTakeFromISR(semaphore, woken) xSemaphoreTake(semaphore, 0)
#define xSemaphoreGiveFromISR(semaphore, woken) xSemaphoreGive(semaphore)
HOST_END_C
