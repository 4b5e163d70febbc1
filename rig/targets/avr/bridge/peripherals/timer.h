// What the parts of a timer share.
#pragma once

#include "internal.h"

enum { CHANNEL_A, CHANNEL_B, CHANNEL_C, CHANNEL_D };

// What can happen as a counter moves, as bits. Those for channel A are followed by those for the others.
enum { MATCHED_A = 1, OUTPUT_A_CHANGED = 1 << TIMER_CHANNELS, OVERFLOWED = 1 << 8, REACHED_CAPTURE_TOP = 1 << 9 };
enum { OUTPUTS_CHANGED = OVERFLOWED - OUTPUT_A_CHANGED };

enum { RATE_FRACTION_BITS = 16 };

// counter.c
unsigned run_counter(TimerCounter *counter, uint64_t counts);  // returns what happened
uint64_t counts_until(const TimerCounter *counter, unsigned wanted);  // 0 if none of these will ever happen
void load_buffers(TimerCounter *counter);
void force_match(TimerCounter *counter, int channel);

// timer.c
void count_timer(Peripherals *p, IoTimer *timer, uint64_t counts);

// timer_modes.c
void configure_waveform(Peripherals *p, IoTimer *timer);
void configure_clock(Peripherals *p, IoTimer *timer);

// timer_pins.c
void drive_timer_pins(Peripherals *p);
bool edges_matter(const Peripherals *p, IoPin pin);

static inline bool exists(const IoTimer *timer) { return timer->count_address != ABSENT; }
