// Restarts and sleep. A restart ends the process, and the rig starts another with what RTC memory held.
#include <unistd.h>

#include "task.h"

using namespace host;

// The linker's bounds of RTC_NOINIT_ATTR, which survives any restart, and RTC_DATA_ATTR, which survives deep sleep.
extern char __start_rtc_noinit[], __stop_rtc_noinit[], __start_rtc_data[], __stop_rtc_data[];
static RTC_NOINIT_ATTR __attribute__((used)) uint8_t noinitIsNeverEmpty;
static RTC_DATA_ATTR __attribute__((used)) uint8_t dataIsNeverEmpty;

static esp_reset_reason_t resetReason;
static esp_sleep_wakeup_cause_t wakeUpCause;
static Time sleepFor = NEVER;
static Pins wakesHigh, wakesLow, wakesAnyHigh, wakesAllLow;

static size_t noinitSize() { return uintptr_t(__stop_rtc_noinit) - uintptr_t(__start_rtc_noinit); }
static size_t rtcDataSize() { return uintptr_t(__stop_rtc_data) - uintptr_t(__start_rtc_data); }

void host::restoreChip(int reason, int cause, const std::string &memory) {
  resetReason = esp_reset_reason_t(reason);
  wakeUpCause = esp_sleep_wakeup_cause_t(cause);
  memset(__start_rtc_noinit, 0xA5, noinitSize());
  if (resetReason != ESP_RST_POWERON) memory.copy(__start_rtc_noinit, noinitSize());
  if (resetReason == ESP_RST_DEEPSLEEP) memory.copy(__start_rtc_data, rtcDataSize(), noinitSize());
}

[[noreturn]] static void restart(esp_reset_reason_t reason, esp_sleep_wakeup_cause_t cause) {
  const std::string memory = std::string(__start_rtc_noinit, noinitSize()).append(__start_rtc_data, rtcDataSize());
  report(Report::Restart, reason, cause, memory.data(), memory.size());
  _exit(0);
}

void esp_restart() { restart(ESP_RST_SW, ESP_SLEEP_WAKEUP_UNDEFINED); }
esp_reset_reason_t esp_reset_reason() { return resetReason; }
esp_sleep_wakeup_cause_t esp_sleep_get_wakeup_cause() { return wakeUpCause; }

esp_err_t esp_sleep_enable_timer_wakeup(uint64_t us) {
  sleepFor = us * US;
  return ESP_OK;
}

esp_err_t esp_sleep_enable_ext0_wakeup(gpio_num_t pin, int level) {
  wakesHigh = level ? only(pin) : 0;
  wakesLow = level ? 0 : only(pin);
  return ESP_OK;
}

esp_err_t esp_sleep_enable_ext1_wakeup(uint64_t pins, esp_sleep_ext1_wakeup_mode_t mode) {
  wakesAnyHigh = mode == ESP_EXT1_WAKEUP_ANY_HIGH ? pins : 0;
  wakesAllLow = mode == ESP_EXT1_WAKEUP_ALL_LOW ? pins : 0;
  return ESP_OK;
}

static esp_sleep_wakeup_cause_t causeOnPins() {
  if ((levels & wakesHigh) || (~levels & wakesLow)) return ESP_SLEEP_WAKEUP_EXT0;
  if ((levels & wakesAnyHigh) || (wakesAllLow && !(levels & wakesAllLow))) return ESP_SLEEP_WAKEUP_EXT1;
  return ESP_SLEEP_WAKEUP_UNDEFINED;
}

esp_err_t esp_light_sleep_start() {
  const Time due = sleepFor == NEVER ? NEVER : now + sleepFor;
  std::vector<Task *> stopped;
  for (Task *task : tasks) {
    if (task != current && !task->suspended) stopped.push_back(task);
  }
  for (Task *task : stopped) task->suspended = true;
  noteRead(wakesHigh | wakesLow | wakesAnyHigh | wakesAllLow);
  noteIdle(true);
  wakeUpCause = waitUntil(due, causeOnPins) ? causeOnPins() : ESP_SLEEP_WAKEUP_TIMER;
  noteIdle(loopTask->deleted);
  for (Task *task : stopped) task->suspended = false;
  spendAndWake();
  return ESP_OK;
}

void esp_deep_sleep_start() {
  esp_light_sleep_start();
  restart(ESP_RST_DEEPSLEEP, wakeUpCause);
}
