// FreeRTOS's queues and event groups. As there, a semaphore is a queue of empty items.
#include <freertos/event_groups.h>

#include <deque>

#include "task.h"

using namespace host;

struct QueueDefinition {
  size_t length, itemSize;
  std::deque<std::string> items;
  bool isMutex = false;
  Task *holder = nullptr;
  int depth = 0;  // of a recursive mutex
};

static void checkHandle(const void *handle) {
  if (!handle) fail(Report::Fault, "a queue or semaphore is used before it is made, which aborts an ESP32");
  spend(CALL);
}

// Follows who waits for whom, from this mutex on.
static void checkForDeadlock(QueueHandle_t mutex) {
  Task *task = mutex->holder;
  for (size_t steps = 0; task && steps <= tasks.size(); steps++) {
    if (task == current) fail(Report::Stuck, "the task '" + task->name + "' waits for a mutex that can never be given");
    task = task->waitsFor ? *task->waitsFor : nullptr;
  }
}

QueueHandle_t xQueueCreate(UBaseType_t length, UBaseType_t itemSize) {
  return new QueueDefinition{length, itemSize, {}};
}
void vQueueDelete(QueueHandle_t queue) { delete queue; }

UBaseType_t uxQueueMessagesWaiting(QueueHandle_t queue) {
  checkHandle(queue);
  return queue->items.size();
}

UBaseType_t uxQueueSpacesAvailable(QueueHandle_t queue) { return queue->length - uxQueueMessagesWaiting(queue); }

BaseType_t xQueueReset(QueueHandle_t queue) {
  queue->items.clear();
  spendAndWake();
  return pdPASS;
}

BaseType_t xQueueGenericSend(QueueHandle_t queue, const void *item, TickType_t wait, BaseType_t place) {
  checkHandle(queue);
  if (place == queueOVERWRITE) queue->items.clear();
  if (!waitUntil(afterTicks(wait), [queue] { return queue->items.size() < queue->length; })) return errQUEUE_FULL;
  const std::string bytes(item ? static_cast<const char *>(item) : "", queue->itemSize);
  queue->items.insert(place == queueSEND_TO_FRONT ? queue->items.begin() : queue->items.end(), bytes);
  queue->holder = nullptr;
  spendAndWake();
  return pdPASS;
}

BaseType_t xQueuePeek(QueueHandle_t queue, void *item, TickType_t wait) {
  checkHandle(queue);
  if (queue->isMutex && wait == portMAX_DELAY) {
    checkForDeadlock(queue);
    current->waitsFor = &queue->holder;
  }
  const bool came = waitUntil(afterTicks(wait), [queue] { return !queue->items.empty(); });
  current->waitsFor = nullptr;
  if (came && item) memcpy(item, queue->items.front().data(), queue->itemSize);
  return came;
}

BaseType_t xQueueReceive(QueueHandle_t queue, void *item, TickType_t wait) {
  if (!xQueuePeek(queue, item, wait)) return pdFALSE;
  queue->items.pop_front();
  if (queue->isMutex) queue->holder = current;
  spendAndWake();
  return pdTRUE;
}

SemaphoreHandle_t xSemaphoreCreateCounting(UBaseType_t most, UBaseType_t count) {
  return new QueueDefinition{most, 0, std::deque<std::string>(count)};
}

SemaphoreHandle_t xSemaphoreCreateMutex() { return new QueueDefinition{1, 0, {""}, true}; }

BaseType_t xSemaphoreTakeRecursive(SemaphoreHandle_t mutex, TickType_t wait) {
  checkHandle(mutex);
  if (mutex->holder != current && !xSemaphoreTake(mutex, wait)) return pdFALSE;
  mutex->depth++;
  return pdTRUE;
}

BaseType_t xSemaphoreGiveRecursive(SemaphoreHandle_t mutex) {
  checkHandle(mutex);
  return mutex->holder == current && (--mutex->depth || xSemaphoreGive(mutex));
}

struct EventGroupDef_t {
  EventBits_t bits;
};

EventGroupHandle_t xEventGroupCreate() { return new EventGroupDef_t{0}; }

EventBits_t xEventGroupSetBits(EventGroupHandle_t group, EventBits_t bits) {
  checkHandle(group);
  group->bits |= bits;
  spendAndWake();
  return group->bits;
}

EventBits_t xEventGroupClearBits(EventGroupHandle_t group, EventBits_t bits) {
  checkHandle(group);
  const EventBits_t before = group->bits;
  group->bits &= ~bits;
  return before;
}

// The bits are remembered as they were when the wait ended, since another task may clear them before this one runs.
EventBits_t xEventGroupWaitBits(EventGroupHandle_t group, EventBits_t bits, BaseType_t clear, BaseType_t all,
                                TickType_t wait) {
  checkHandle(group);
  EventBits_t seen = 0;
  bool met = false;
  waitUntil(afterTicks(wait), [&] {
    if (!met) seen = group->bits;
    return met = all ? (seen & bits) == bits : (seen & bits) != 0;
  });
  if (met && clear) group->bits &= ~bits;
  return seen;
}
