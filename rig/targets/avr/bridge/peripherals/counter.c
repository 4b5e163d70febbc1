// A timer's counter, compare units and waveform generator. As in the datasheet's timing diagrams, what a value causes
// happens on the clock edge at which the counter leaves that value. The counts in between are jumped over.
#include "timer.h"

// Enough steps to come round from above TOP, and then go through two periods with every channel matching both ways.
enum { MOST_STEPS_AHEAD = 32 };

static unsigned top_of(const TimerCounter *c) {
  switch (c->top_source) {
    case TOP_COMPARE_A: return c->compare[CHANNEL_A];
    case TOP_COMPARE_C: return c->compare[CHANNEL_C];
    case TOP_CAPTURE: return c->capture;
    default: return c->fixed_top;
  }
}

static bool is_dual_slope(const TimerCounter *c) { return c->waveform >= COUNT_PHASE_CORRECT; }

void load_buffers(TimerCounter *c) {
  if (!c->locked) memcpy(c->compare, c->buffer, sizeof c->compare);
}

static void set_output(TimerCounter *c, int channel, bool high) {
  c->outputs = (c->outputs & ~(1 << channel)) | high << channel;
}

static void set_pulse(TimerCounter *c, int channel, bool on) {
  if (c->actions[channel] >= OUTPUT_PWM) set_output(c, channel, on == (c->actions[channel] == OUTPUT_PWM));
}

void force_match(TimerCounter *c, int channel) {
  if (c->actions[channel] == OUTPUT_TOGGLE) c->outputs ^= 1 << channel;
  else if (c->actions[channel] == OUTPUT_CLEAR) set_output(c, channel, false);
  else if (c->actions[channel] == OUTPUT_SET) set_output(c, channel, true);
}

static unsigned match(TimerCounter *c) {
  unsigned matched = 0;
  for (int channel = 0; c->channels >> channel && !c->blocked; channel++) {
    if (c->compare[channel] != c->count) continue;
    matched |= MATCHED_A << channel;
    force_match(c, channel);
    set_pulse(c, channel, c->down);
  }
  return matched;
}

static unsigned step_single_slope(TimerCounter *c) {
  unsigned happened = match(c);
  bool at_top = c->count == top_of(c) && !(c->blocked && c->top_source != TOP_FIXED);
  if (!at_top && c->count != c->max) {
    c->count++;
    return happened;
  }
  if (c->count == c->max || c->overflows_at_top) happened |= OVERFLOWED;
  if (at_top && c->top_source == TOP_CAPTURE) happened |= REACHED_CAPTURE_TOP;
  c->count = 0;
  if (c->waveform == COUNT_FAST_PWM) {
    load_buffers(c);
    for (int channel = 0; c->channels >> channel; channel++) set_pulse(c, channel, c->compare[channel] || !c->no_spike);
  }
  return happened;
}

static unsigned step_dual_slope(TimerCounter *c) {
  unsigned happened = 0;
  bool at_top = !c->down && c->count == top_of(c);
  if (at_top) {
    c->down = true;
    if (c->top_source == TOP_CAPTURE) happened |= REACHED_CAPTURE_TOP;
  } else if (c->down && c->count == 0) {
    c->down = false;
    happened |= OVERFLOWED;
    if (c->waveform == COUNT_FREQUENCY_CORRECT) load_buffers(c);
  }
  happened |= match(c);
  if (at_top) {
    if (c->waveform == COUNT_PHASE_CORRECT) load_buffers(c);
    // To keep pulses symmetric about BOTTOM, the output becomes what a match on the way up would have left.
    for (int channel = 0; c->channels >> channel; channel++) set_pulse(c, channel, c->compare[channel] >= c->count);
  }
  if (c->down && c->count) c->count--;
  else if (!c->down && (c->count || top_of(c))) c->count = (c->count + 1) & c->max;
  return happened;
}

static unsigned step(TimerCounter *c) {
  uint8_t before = c->outputs;
  unsigned happened = is_dual_slope(c) ? step_dual_slope(c) : step_single_slope(c);
  c->blocked = false;
  return happened | (before ^ c->outputs) * OUTPUT_A_CHANGED;
}

// The counts to the next value at which anything can happen.
static unsigned plain_counts(const TimerCounter *c) {
  if (c->blocked) return 0;
  unsigned top = top_of(c);
  unsigned least = c->down ? c->count : (c->count <= top ? top : c->max) - c->count;
  for (int channel = 0; c->channels >> channel; channel++) {
    unsigned distance = c->down ? c->count - c->compare[channel] : c->compare[channel] - c->count;
    if (distance < least) least = distance;  // one that is behind is negative, and so huge
  }
  return least;
}

// Once nothing is waiting to change, everything repeats after two periods, even an output that toggles.
static uint64_t without_repeats(const TimerCounter *c, uint64_t counts) {
  unsigned top = top_of(c);
  uint64_t repeat = 2 * (is_dual_slope(c) && top ? 2 * top : top + 1);
  if (counts < 2 * repeat || c->count > top || c->blocked) return counts;
  if (!c->locked && memcmp(c->compare, c->buffer, sizeof c->compare)) return counts;
  return repeat + counts % repeat;
}

unsigned run_counter(TimerCounter *c, uint64_t counts) {
  unsigned happened = 0;
  while (counts) {
    counts = without_repeats(c, counts);
    uint64_t plain = plain_counts(c);
    if (plain > counts) plain = counts;
    c->count += c->down ? -plain : plain;
    counts -= plain;
    if (!counts) break;
    happened |= step(c);
    counts--;
  }
  return happened;
}

uint64_t counts_until(const TimerCounter *counter, unsigned wanted) {
  TimerCounter ahead = *counter;
  uint64_t counts = 0;
  for (int steps = 0; steps < MOST_STEPS_AHEAD; steps++) {
    unsigned plain = plain_counts(&ahead);
    ahead.count += ahead.down ? -plain : plain;
    counts += plain + 1;
    if (step(&ahead) & wanted) return counts;
  }
  return 0;
}
