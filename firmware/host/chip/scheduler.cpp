// Moves the clock, and decides what runs.
//
// A task that is busy for a time lets the others run meanwhile, as if each had a core to itself. Of those that can run
// at one instant, the highest priority goes first. So the same input always gives the same order.
#include <deque>
#include <map>

#include "task.h"

namespace host {

int masks;
bool inHandler;
uint64_t calls;
Time horizon;

static const Time INTERRUPT_WATCHDOG = 300 * MS;  // CONFIG_ESP_INT_WDT_TIMEOUT_MS in the Arduino core's sdkconfig
static std::multimap<Time, Action> alarms;
static std::deque<Action> handlers;
static Time maskedSince;
static uint64_t turns;

void at(Time time, Action action) {
  alarms.emplace(time, std::move(action));
  horizon = std::min(horizon, time);
}

void interrupt(Action handler) {
  handlers.push_back(std::move(handler));
  horizon = now;
}

void mask() {
  if (!masks++) maskedSince = now;
  horizon = now;
}

void unmask() {
  if (masks) masks--;
  horizon = now;
}

static Time nextAlarm() { return alarms.empty() ? NEVER : alarms.begin()->first; }

static void ringAlarms() {
  flushSpiRegisters();
  while (nextAlarm() <= now) {
    Action action = std::move(alarms.begin()->second);
    alarms.erase(alarms.begin());
    action();
  }
}

static void runHandlers() {
  while (!handlers.empty()) {
    Action handler = std::move(handlers.front());
    handlers.pop_front();
    inHandler = true;
    mask();
    handler();
    masks = 0;
    inHandler = false;
  }
}

static bool isAlive(const Task *task) { return !task->suspended && !task->deleted; }
static bool canRun(const Task *task) { return task->wakeAt <= now || (task->condition && (*task->condition)()); }

static bool goesBefore(const Task *task, const Task *other) {
  return !other || task->priority > other->priority || (task->priority == other->priority && task->turn < other->turn);
}

// Returns when it is the running task's turn again.
static void dispatch() {
  for (;;) {
    ringAlarms();
    runHandlers();
    Task *next = nullptr;
    for (Task *task : tasks) {
      if (isAlive(task) && canRun(task) && goesBefore(task, next)) next = task;
    }
    horizon = nextAlarm();
    for (Task *task : tasks) {
      if (isAlive(task) && task != next) horizon = std::min(horizon, canRun(task) ? now : task->wakeAt);
    }
    if (next) {
      next->turn = ++turns;
      return switchTo(next);
    }
    now = std::max(now, horizon);  // there is always an alarm: the end of the rig's run
  }
}

static void passTimeMasked(Time end) {
  do {
    now = std::max(now, std::min(end, nextAlarm()));
    ringAlarms();
  } while (now < end);
  horizon = std::min(nextAlarm(), maskedSince + INTERRUPT_WATCHDOG);
  if (now < maskedSince + INTERRUPT_WATCHDOG) return;
  std::string where = inHandler ? "in an interrupt handler" : "with interrupts off";
  fail(Report::Stuck, "it has been " + where + " for 300 ms, after which an ESP32's watchdog resets it");
}

void passTime(Time time) {
  if (masks) return passTimeMasked(now + time);
  current->wakeAt = now + time;
  dispatch();
}

bool waitUntil(Time deadline, const Condition &condition) {
  calls++;
  if (condition && condition()) return true;
  if (deadline <= now) return false;
  if (inHandler) fail(Report::Fault, "an interrupt handler waits, as by delay(), which crashes an ESP32");
  Task *task = current;
  const int ownMasks = masks;  // they belong to the task, and others run without them
  masks = 0;
  task->wakeAt = deadline;
  task->condition = condition ? &condition : nullptr;
  if (task == loopTask && deadline == NEVER) noteIdle(true);
  dispatch();
  task->condition = nullptr;
  if (task == loopTask) {
    noteIdle(false);
    noteWaited();
  }
  if (ownMasks) mask();
  masks = ownMasks;
  return condition && condition();
}

void Lock::take() {
  if (holder && holder != current && !inHandler) waitUntil(NEVER, [this] { return !holder; });
  holder = current;
}

void Lock::give() {
  holder = nullptr;
  if (tasks.size() > 1) {
    horizon = now;
    spend(0);
  }
}

}  // namespace host
