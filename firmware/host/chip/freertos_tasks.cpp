// FreeRTOS's tasks, delays and notifications.
#include "task.h"

using namespace host;

static Task *taskOf(TaskHandle_t handle) { return handle ? static_cast<Task *>(handle) : current; }

BaseType_t xTaskCreatePinnedToCore(TaskFunction_t function, const char *name, uint32_t, void *argument,
                                   UBaseType_t priority, TaskHandle_t *handle, BaseType_t core) {
  Task *task = startTask(name ? name : "", priority, core, [=] { function(argument); });
  if (handle) *handle = task;
  spendAndWake();
  return pdPASS;
}

static void stopTask(Task *task, bool &flag) {
  flag = true;
  if (task == loopTask) noteIdle(true);
  if (task == current) waitUntil(NEVER, [&flag] { return !flag; });
}

void vTaskDelete(TaskHandle_t handle) { stopTask(taskOf(handle), taskOf(handle)->deleted); }
void vTaskSuspend(TaskHandle_t handle) { stopTask(taskOf(handle), taskOf(handle)->suspended); }

void vTaskResume(TaskHandle_t handle) {
  taskOf(handle)->suspended = false;
  if (handle == loopTask) noteIdle(false);
  spendAndWake();
}

void vTaskDelay(TickType_t ticks) {
  waitUntil(afterTicks(ticks));
  spend(CALL);
}

TickType_t xTaskGetTickCount() { return millis(); }

BaseType_t xTaskDelayUntil(TickType_t *last, TickType_t period) {
  *last += period;
  const int32_t early = *last - xTaskGetTickCount();
  if (early > 0) vTaskDelay(early);
  return early > 0;
}

TaskHandle_t xTaskGetCurrentTaskHandle() { return current; }
char *pcTaskGetName(TaskHandle_t handle) { return &taskOf(handle)->name[0]; }
UBaseType_t uxTaskPriorityGet(TaskHandle_t handle) { return taskOf(handle)->priority; }
void vTaskPrioritySet(TaskHandle_t handle, UBaseType_t priority) { taskOf(handle)->priority = priority; }
BaseType_t xPortGetCoreID() { return current->core == 1; }
BaseType_t xPortInIsrContext() { return inHandler; }
void vPortEnterCritical() { mask(); }
void vPortExitCritical() { unmask(); }

void portDISABLE_INTERRUPTS() {
  if (!masks) mask();
}

void portENABLE_INTERRUPTS() {
  if (!inHandler) unmask();
}

UBaseType_t uxTaskGetStackHighWaterMark(TaskHandle_t) {
  note("uxTaskGetStackHighWaterMark() gave a made-up figure, since stacks are not the chip's");
  return 1024;
}

BaseType_t xTaskNotify(TaskHandle_t handle, uint32_t value, eNotifyAction action) {
  Task *task = taskOf(handle);
  if (action == eSetValueWithoutOverwrite && task->notified) return pdFAIL;
  if (action == eSetBits) task->notification |= value;
  if (action == eIncrement) task->notification++;
  if (action == eSetValueWithOverwrite || action == eSetValueWithoutOverwrite) task->notification = value;
  task->notified = true;
  spendAndWake();
  return pdPASS;
}

uint32_t ulTaskNotifyTake(BaseType_t clear, TickType_t wait) {
  Task *task = current;
  spend(CALL);
  waitUntil(afterTicks(wait), [task] { return task->notification != 0; });
  const uint32_t value = task->notification;
  task->notification = clear || !value ? 0 : value - 1;
  task->notified = false;
  return value;
}

BaseType_t xTaskNotifyWait(uint32_t clearOnEntry, uint32_t clearOnExit, uint32_t *value, TickType_t wait) {
  Task *task = current;
  spend(CALL);
  if (!task->notified) task->notification &= ~clearOnEntry;
  const bool notified = waitUntil(afterTicks(wait), [task] { return task->notified; });
  if (value) *value = task->notification;
  if (notified) task->notification &= ~clearOnExit;
  task->notified = false;
  return notified;
}
