// Timers: the hardware's, whose handlers are interrupts, and those of ESP-IDF and FreeRTOS, which call from a task.
#include <freertos/timers.h>

#include "task.h"

using namespace host;

static const uint32_t TIMER_CLOCK_HZ = 80000000;

struct hw_timer_s {
  double countTime;  // nanoseconds
  Time zeroAt;
  uint64_t heldCount, alarm, change;
  bool counting, armed, repeats, isRunning;
  void (*handler)();
};

uint64_t timerRead(hw_timer_t *timer) {
  return timer->counting ? (now - timer->zeroAt) / timer->countTime : timer->heldCount;
}

static void plan(hw_timer_t *timer) {
  const bool runs = timer->counting && timer->armed && timer->handler;
  runningTimers += runs - timer->isRunning;
  timer->isRunning = runs;
  const uint64_t change = ++timer->change;
  const Time due = std::max(now, timer->zeroAt + std::max<Time>(US, timer->alarm * timer->countTime));
  if (!runs) return;
  at(due, [timer, change] {
    if (change != timer->change) return;
    if (timer->repeats) timer->zeroAt = now;
    timer->armed = timer->repeats;
    interrupt(timer->handler);
    plan(timer);
  });
}

void timerWrite(hw_timer_t *timer, uint64_t count) {
  timer->heldCount = count;
  timer->zeroAt = now - Time(count * timer->countTime);
  plan(timer);
}

static void setCounting(hw_timer_t *timer, bool counting) {
  const uint64_t count = timerRead(timer);
  timer->counting = counting;
  timerWrite(timer, count);
}

void timerStart(hw_timer_t *timer) { setCounting(timer, true); }
void timerStop(hw_timer_t *timer) { setCounting(timer, false); }

hw_timer_t *timerBegin(uint32_t hz) {
  hw_timer_t *timer = new hw_timer_t{};
  timer->countTime = double(SECOND) / hz;
  timerStart(timer);
  return timer;
}

hw_timer_t *timerBegin(uint8_t, uint16_t divider, bool countsUp) {
  if (!countsUp) hostUnmodelled("a hardware timer that counts down");
  return timerBegin(TIMER_CLOCK_HZ / divider);
}

void timerAttachInterrupt(hw_timer_t *timer, void (*handler)(), bool) {
  timer->handler = handler;
  plan(timer);
}

void timerAlarmWrite(hw_timer_t *timer, uint64_t count, bool repeats) {
  timer->alarm = count;
  timer->repeats = repeats;
  plan(timer);
}

void timerSetAlarmEnabled(hw_timer_t *timer, bool armed) {
  timer->armed = armed;
  plan(timer);
}

// Each of these has a task, which sleeps until it is due.
struct esp_timer {
  Action callback;
  Time due = NEVER, period = 0;
  void *id = nullptr;     // for FreeRTOS
  TickType_t ticks = 0;
  bool repeats = false;

  explicit esp_timer(UBaseType_t priority) { startTask("timer", priority, 0, [this] { serve(); }); }

  void serve() {
    for (;;) {
      const Time planned = due;
      if (waitUntil(planned, [&] { return due != planned; })) continue;
      due = period ? due + period : NEVER;
      callback();
    }
  }

  esp_err_t start(Time delay, bool again) {
    due = delay == NEVER ? NEVER : now + delay;
    period = again ? std::max(delay, 50 * US) : 0;  // ESP-IDF's shortest period
    spendAndWake();
    return ESP_OK;
  }
};

esp_err_t esp_timer_create(const esp_timer_create_args_t *arguments, esp_timer_handle_t *timer) {
  *timer = new esp_timer(configMAX_PRIORITIES - 3);
  (*timer)->callback = [given = *arguments] { given.callback(given.arg); };
  return ESP_OK;
}

bool esp_timer_is_active(esp_timer_handle_t timer) { return timer->due != NEVER; }
esp_err_t esp_timer_start_once(esp_timer_handle_t timer, uint64_t us) { return timer->start(us * US, false); }
esp_err_t esp_timer_start_periodic(esp_timer_handle_t timer, uint64_t us) { return timer->start(us * US, true); }
esp_err_t esp_timer_stop(esp_timer_handle_t timer) { return timer->start(NEVER, false); }

TimerHandle_t xTimerCreate(const char *, TickType_t ticks, UBaseType_t repeats, void *id,
                           TimerCallbackFunction_t call) {
  esp_timer *timer = new esp_timer(1);
  timer->callback = [=] { call(timer); };
  timer->ticks = ticks;
  timer->repeats = repeats;
  timer->id = id;
  return timer;
}

void *pvTimerGetTimerID(TimerHandle_t timer) { return timer->id; }
BaseType_t xTimerStart(TimerHandle_t timer, TickType_t) {
  return timer->start(timer->ticks * MS, timer->repeats) == ESP_OK;
}

BaseType_t xTimerChangePeriod(TimerHandle_t timer, TickType_t ticks, TickType_t wait) {
  timer->ticks = ticks;
  return xTimerStart(timer, wait);
}
