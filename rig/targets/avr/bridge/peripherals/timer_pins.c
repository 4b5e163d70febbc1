// The timers' pins: compare outputs, external clocks and input capture.
#include "timer.h"

// Whether anything, inside the chip or out, must hear of each edge on this pin.
bool edges_matter(const Peripherals *p, IoPin pin) {
  if (has_pin(p->watched, pin) || has_pin(p->pin_interrupts.sensed, pin)) return true;
  if (!has_pin(p->timer_inputs, pin)) return false;
  for (const IoTimer *timer = p->timers; timer < p->timers + IO_TIMERS; timer++) {
    if (!exists(timer)) continue;
    if (pin == timer->clock_pin && timer->clock_edge != ABSENT) return true;
    if (pin == timer->capture_pin && is_set(p, timer->capture_enable)) return true;
  }
  return false;
}

static void drive_pin(Peripherals *p, uint8_t *overridden, uint8_t *levels, IoPin pin, bool high) {
  if (has_pin(overridden, pin) && edges_matter(p, pin)) on_not_modelled(p, "two timers' outputs on one pin");
  add_pin(overridden, pin);
  if (high) add_pin(levels, pin);
}

void drive_timer_pins(Peripherals *p) {
  uint8_t overridden[IO_PORTS] = {0}, levels[IO_PORTS] = {0};
  for (const IoTimer *timer = p->timers; timer < p->timers + IO_TIMERS; timer++) {
    for (int i = 0; timer->counter.channels >> i; i++) {
      if (timer->counter.actions[i] == OUTPUT_OFF) continue;
      const TimerChannel *channel = &timer->channels[i];
      bool high = (timer->counter.outputs >> i & 1) != is_set(p, timer->invert);
      drive_pin(p, overridden, levels, channel->pin, high);
      if (channel->drives_inverse) drive_pin(p, overridden, levels, channel->inverse_pin, !high);
    }
  }
  // All is stored before anything is told, because an edge can clock another timer, and so lead back here.
  unsigned changed = 0;
  for (int port = 0; port < IO_PORTS; port++)
    changed |= (overridden[port] != p->overridden[port] || levels[port] != p->override_levels[port]) << port;
  memcpy(p->overridden, overridden, sizeof overridden);
  memcpy(p->override_levels, levels, sizeof levels);
  for (int port = 0; changed >> port; port++)
    if (changed >> port & 1) on_outputs_changed(p, port);
}

static bool has_moving_output(const IoTimer *timer) {
  for (int i = 0; timer->counter.channels >> i; i++)
    if (timer->counter.actions[i] != OUTPUT_OFF) return timer->divider_bits != ABSENT;
  return false;
}

void update_timer_outputs(Peripherals *p) {
  for (IoTimer *timer = p->timers; timer < p->timers + IO_TIMERS; timer++) {
    if (timer->polled || !has_moving_output(timer)) continue;  // once polled, its next edge has an event
    advance_timer(p, timer, p->avr->cycle);
    // A loop that reads the port may be waiting for the next edge, and must not be skipped past it.
    timer->polled = true;
    schedule_timer(p, timer);
  }
}

void watch_port(Peripherals *p, int port, uint8_t pins) {
  if (p->watched[port] == pins) return;
  p->watched[port] = pins;
  if (p->overridden[port]) retime_timers(p);
}

void capture_edge(Peripherals *p, IoTimer *timer, bool level) {
  if (level != is_set(p, timer->capture_edge) || timer->counter.top_source == TOP_CAPTURE) return;
  if (p->sleep.clock_stopped || is_set(p, timer->power_off)) return;
  advance_timer(p, timer, p->avr->cycle);
  timer->counter.capture = timer->counter.count;
  raise_flag(p, timer->capture_flag);
}

void timer_pins_changed(Peripherals *p, int port, uint8_t changed) {
  for (IoTimer *timer = p->timers; timer < p->timers + IO_TIMERS; timer++) {
    if (!exists(timer)) continue;
    bool clocked = is_among(timer->clock_pin, port, changed) && !p->sleep.clock_stopped;
    if (clocked && timer->clock_edge == has_pin(p->levels, timer->clock_pin)) count_timer(p, timer, 1);
    bool from_comparator = timer == &p->timers[COMPARATOR_TIMER] && is_set(p, p->comparator.capture);
    if (is_among(timer->capture_pin, port, changed) && !from_comparator)
      capture_edge(p, timer, has_pin(p->levels, timer->capture_pin));
  }
}
