// Calls a function after a time, or again and again.
#pragma once

#include <Arduino.h>

class Ticker {
  typedef std::function<void()> Callback;

 public:
  ~Ticker() { detach(); }
  template <typename... Call> void attach(float seconds, Call... call) {
    start(seconds * 1e6, true, std::bind(call...));
  }
  template <typename... Call> void attach_ms(uint32_t ms, Call... call) { start(ms * 1e3, true, std::bind(call...)); }
  template <typename... Call> void once(float seconds, Call... call) {
    start(seconds * 1e6, false, std::bind(call...));
  }
  template <typename... Call> void once_ms(uint32_t ms, Call... call) { start(ms * 1e3, false, std::bind(call...)); }
  bool active() { return timer_ && esp_timer_is_active(timer_); }
  void detach() {
    if (timer_) esp_timer_stop(timer_);
  }

 private:
  void start(uint64_t us, bool repeats, Callback callback) {
    callback_ = callback;
    esp_timer_create_args_t arguments = {};
    arguments.callback = [](void *ticker) { Callback(static_cast<Ticker *>(ticker)->callback_)(); };
    arguments.arg = this;
    if (!timer_) esp_timer_create(&arguments, &timer_);
    repeats ? esp_timer_start_periodic(timer_, us) : esp_timer_start_once(timer_, us);
  }

  Callback callback_;
  esp_timer_handle_t timer_ = nullptr;
};
