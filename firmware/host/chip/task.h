// A FreeRTOS task is a coroutine.
#pragma once

#include <ucontext.h>

#include "chip.h"

namespace host {

struct Task {
  std::string name;
  UBaseType_t priority = 1;
  BaseType_t core = ARDUINO_RUNNING_CORE;
  Action body;

  Time wakeAt = 0;
  const Condition *condition = nullptr;  // that wakes it sooner
  Task *const *waitsFor = nullptr;       // the holder of the mutex that it is waiting for, without a time limit
  bool suspended = false, deleted = false, notified = false;
  uint32_t notification = 0;
  uint64_t turn = 0;  // of its last run, so that equals take turns

  ucontext_t context;
  const void *stack = nullptr;
  size_t stackSize = 0;
};

extern std::vector<Task *> tasks;
extern int runningTimers;  // hardware ones, with a handler

void adoptMainStack();
Task *startTask(const std::string &name, UBaseType_t priority, BaseType_t core, Action body);
void switchTo(Task *task);
[[noreturn]] void reportWhere(Task *task);  // ends the run with a Stuck report of the calls that it is in

}  // namespace host
