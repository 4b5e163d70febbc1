// Gives each task a stack, and moves between them.
#include <sys/mman.h>

#include "task.h"

// AddressSanitizer, if it is there, must be told of each change of stack.
extern "C" {
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **saved, const void *stack, size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *saved, const void **stack, size_t *size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);
}

namespace host {

Task *current, *loopTask;
std::vector<Task *> tasks;

static const size_t STACK_BYTES = 1 << 20;  // far more than on the chip, since frames are larger here
static const size_t GUARD_BYTES = 1 << 16;
static Task *previous;
static bool askedWhere;

static void arrive() {
  if (__sanitizer_finish_switch_fiber) __sanitizer_finish_switch_fiber(nullptr, &previous->stack, &previous->stackSize);
  if (askedWhere) fail(Report::Stuck, "");
}

// swapcontext() would do, but AddressSanitizer warns of it and forgets the stack's red zones.
void switchTo(Task *task) {
  if (task == current) return;
  volatile bool resumed = false;
  getcontext(&current->context);
  if (resumed) return arrive();
  resumed = true;
  previous = current;
  current = task;
  void *saved;
  if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(&saved, task->stack, task->stackSize);
  setcontext(&task->context);
}

void reportWhere(Task *task) {
  askedWhere = true;
  switchTo(task);
  fail(Report::Stuck, "");
}

static void enter() {
  arrive();
  current->body();
  fail(Report::Fault, "the task '" + current->name + "' returned, which aborts an ESP32; end it by vTaskDelete(NULL)");
}

static void *newStack() {
  for (auto task = tasks.begin(); task != tasks.end(); task++) {
    if (!(*task)->deleted || *task == loopTask || *task == current) continue;
    void *stack = const_cast<void *>((*task)->stack);
    tasks.erase(task);  // the record itself stays, since the sketch may still hold its handle
    if (__asan_unpoison_memory_region) __asan_unpoison_memory_region(stack, STACK_BYTES);
    return stack;
  }
  void *start = mmap(nullptr, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start, GUARD_BYTES, PROT_NONE);
  return static_cast<char *>(start) + GUARD_BYTES;
}

Task *startTask(const std::string &name, UBaseType_t priority, BaseType_t core, Action body) {
  Task *task = new Task;
  task->name = name;
  task->priority = priority;
  task->core = core;
  task->body = body;
  getcontext(&task->context);
  task->stack = task->context.uc_stack.ss_sp = newStack();
  task->stackSize = task->context.uc_stack.ss_size = STACK_BYTES;
  makecontext(&task->context, enter, 0);
  tasks.push_back(task);
  horizon = now;
  return task;
}

void adoptMainStack() {
  current = loopTask = new Task;
  loopTask->name = "loopTask";
  tasks.push_back(loopTask);
}

}  // namespace host
