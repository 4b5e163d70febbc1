// Keeps a timer in time. It is brought up to date only when something looks at it, and has an event only for what
// would be noticed: a flag that is clear, or an edge on a pin that is watched.
#include "timer.h"

void count_timer(Peripherals *p, IoTimer *timer, uint64_t counts) {
  unsigned happened = run_counter(&timer->counter, counts);
  if (!happened) return;
  for (int channel = 0; channel < TIMER_CHANNELS; channel++)
    if (happened & MATCHED_A << channel) raise_flag(p, timer->channels[channel].flag);
  if (happened & OVERFLOWED) raise_flag(p, timer->overflow_flag);
  if (happened & REACHED_CAPTURE_TOP) raise_flag(p, timer->capture_flag);
  if (happened & OUTPUTS_CHANGED) drive_timer_pins(p);
}

void advance_timer(Peripherals *p, IoTimer *timer, uint64_t cycle) {
  if (cycle <= timer->updated) return;
  uint64_t before = timer->prescaler;
  timer->prescaler += (cycle - timer->updated) * timer->rate;
  timer->updated = cycle;
  if (timer->divider_bits == ABSENT) return;
  int shift = timer->divider_bits + RATE_FRACTION_BITS;
  uint64_t counts = (timer->prescaler >> shift) - (before >> shift);
  if (counts) count_timer(p, timer, counts);
}

static unsigned would_be_noticed(const Peripherals *p, const IoTimer *timer) {
  unsigned wanted = is_set(p, timer->overflow_flag) ? 0 : OVERFLOWED;
  if (timer->counter.top_source == TOP_CAPTURE && !is_set(p, timer->capture_flag)) wanted |= REACHED_CAPTURE_TOP;
  for (int i = 0; timer->counter.channels >> i; i++) {
    const TimerChannel *channel = &timer->channels[i];
    if (channel->flag != ABSENT && !is_set(p, channel->flag)) wanted |= MATCHED_A << i;
    if (timer->counter.actions[i] == OUTPUT_OFF) continue;
    bool inverse_matters = channel->drives_inverse && edges_matter(p, channel->inverse_pin);
    if (timer->polled || edges_matter(p, channel->pin) || inverse_matters) wanted |= OUTPUT_A_CHANGED << i;
  }
  return wanted;
}

// The cycle of the timer's next event, or 0.
static uint64_t next_event(const Peripherals *p, const IoTimer *timer) {
  if (timer->divider_bits == ABSENT || !timer->rate) return 0;
  unsigned wanted = would_be_noticed(p, timer);
  uint64_t counts = wanted ? counts_until(&timer->counter, wanted) : 0;
  if (!counts) return 0;
  int shift = timer->divider_bits + RATE_FRACTION_BITS;
  uint64_t ticks = (((timer->prescaler >> shift) + counts) << shift) - timer->prescaler;
  return timer->updated + (ticks + timer->rate - 1) / timer->rate;
}

static avr_cycle_count_t timer_event(avr_t *avr, avr_cycle_count_t when, void *param) {
  IoTimer *timer = param;
  timer->polled = false;
  advance_timer(timer->owner, timer, avr->cycle);
  schedule_timer(timer->owner, timer);
  return 0;
}

void schedule_timer(Peripherals *p, IoTimer *timer) {
  uint64_t cycle = next_event(p, timer);
  if (cycle) schedule_at(p, cycle, timer_event, timer);
  else avr_cycle_timer_cancel(p->avr, timer_event, timer);
}

void retime_timers(Peripherals *p) {
  for (IoTimer *timer = p->timers; timer < p->timers + IO_TIMERS; timer++) {
    if (!exists(timer)) continue;
    advance_timer(p, timer, p->avr->cycle);
    configure_clock(p, timer);
    schedule_timer(p, timer);
  }
}

void reset_timer(Peripherals *p, IoTimer *timer) {
  timer->updated = p->avr->cycle;
  timer->prescaler = 0;
  timer->polled = false;
  timer->temp = 0;
  timer->clock_edge = ABSENT;
  timer->divider_bits = ABSENT;
  if (!exists(timer)) return;
  TimerCounter *counter = &timer->counter;
  *counter = (TimerCounter){.max = counter->max, .channels = counter->channels};
  for (int i = 0; counter->channels >> i; i++) timer->channels[i].written = p->avr->data[timer->channels[i].address];
  configure_waveform(p, timer);
  configure_clock(p, timer);
}
