// Works out, from a timer's control registers, how it counts and what clocks it.
#include "timer.h"

typedef struct {
  Waveform waveform;
  TopSource top_source;
  uint16_t top;
  bool toggles_a;  // a PWM mode in which COMnA = 1 toggles the output, and does not disconnect it
  bool reserved;
} Mode;

// The tables "Waveform Generation Mode Bit Description", by WGM.
static const Mode NARROW_MODES[8] = {
    [0] = {COUNT_NORMAL, TOP_FIXED, 0xFF},
    [1] = {COUNT_PHASE_CORRECT, TOP_FIXED, 0xFF},
    [2] = {COUNT_NORMAL, TOP_COMPARE_A},
    [3] = {COUNT_FAST_PWM, TOP_FIXED, 0xFF},
    [4] = {COUNT_NORMAL, TOP_FIXED, 0xFF, .reserved = true},
    [5] = {COUNT_PHASE_CORRECT, TOP_COMPARE_A, .toggles_a = true},
    [6] = {COUNT_NORMAL, TOP_FIXED, 0xFF, .reserved = true},
    [7] = {COUNT_FAST_PWM, TOP_COMPARE_A, .toggles_a = true},
};
static const Mode WIDE_MODES[16] = {
    [0] = {COUNT_NORMAL, TOP_FIXED, 0xFFFF},
    [1] = {COUNT_PHASE_CORRECT, TOP_FIXED, 0xFF},
    [2] = {COUNT_PHASE_CORRECT, TOP_FIXED, 0x1FF},
    [3] = {COUNT_PHASE_CORRECT, TOP_FIXED, 0x3FF},
    [4] = {COUNT_NORMAL, TOP_COMPARE_A},
    [5] = {COUNT_FAST_PWM, TOP_FIXED, 0xFF},
    [6] = {COUNT_FAST_PWM, TOP_FIXED, 0x1FF},
    [7] = {COUNT_FAST_PWM, TOP_FIXED, 0x3FF},
    [8] = {COUNT_FREQUENCY_CORRECT, TOP_CAPTURE},
    [9] = {COUNT_FREQUENCY_CORRECT, TOP_COMPARE_A, .toggles_a = true},
    [10] = {COUNT_PHASE_CORRECT, TOP_CAPTURE},
    [11] = {COUNT_PHASE_CORRECT, TOP_COMPARE_A, .toggles_a = true},
    [12] = {COUNT_NORMAL, TOP_CAPTURE},
    [13] = {COUNT_NORMAL, TOP_FIXED, 0xFFFF, .reserved = true},
    [14] = {COUNT_FAST_PWM, TOP_CAPTURE, .toggles_a = true},
    [15] = {COUNT_FAST_PWM, TOP_COMPARE_A, .toggles_a = true},
};

// The tables "Clock Select Bit Description", by CS, as powers of two.
static const int DIVIDER_BITS[8] = {ABSENT, 0, 3, 6, 8, 10, ABSENT, ABSENT};
static const int FINE_DIVIDER_BITS[8] = {ABSENT, 0, 3, 5, 6, 7, 8, 10};
enum { CLOCK_ON_FALLING = 6, CLOCK_ON_RISING = 7 };
enum { WGM_DUAL_SLOPE = 1, WGM_PWM6 = 2, LEAST_TEN_BIT_TOP = 3 };
enum { SETTLING_US = 1000 };

// The tables "Compare Output Mode", by COM.
enum { COM_TOGGLE = 1 };
static const OutputAction MATCH_ACTIONS[4] = {OUTPUT_OFF, OUTPUT_TOGGLE, OUTPUT_CLEAR, OUTPUT_SET};
static const OutputAction PWM_ACTIONS[4] = {OUTPUT_OFF, OUTPUT_PWM, OUTPUT_PWM, OUTPUT_INVERTED_PWM};

static void configure_ordinary(Peripherals *p, IoTimer *timer) {
  TimerCounter *counter = &timer->counter;
  const Mode *mode = (timer->wide ? WIDE_MODES : NARROW_MODES) + field_value(p, &timer->mode);
  counter->waveform = mode->waveform;
  counter->top_source = mode->top_source;
  counter->fixed_top = mode->top;
  counter->overflows_at_top = mode->waveform == COUNT_FAST_PWM;
  if (mode->reserved) timer->unmodelled = "a timer in a reserved waveform mode";
  for (int i = 0; counter->channels >> i; i++) {
    int com = field_value(p, &timer->channels[i].output_mode);
    counter->buffer[i] = timer->channels[i].written;
    if (mode->waveform == COUNT_NORMAL) counter->actions[i] = MATCH_ACTIONS[com];
    else if (com == COM_TOGGLE) counter->actions[i] = i == CHANNEL_A && mode->toggles_a ? OUTPUT_TOGGLE : OUTPUT_OFF;
    else counter->actions[i] = PWM_ACTIONS[com];
  }
}

// Timer4 of the ATmega32U4 and Timer1 of the ATtiny85: OCRnC is TOP, and each channel has a PWM bit of its own.
static void configure_high_speed(Peripherals *p, IoTimer *timer) {
  TimerCounter *counter = &timer->counter;
  bool any_pwm = false;
  for (int i = 0; counter->channels >> i; i++) {
    TimerChannel *channel = &timer->channels[i];
    int com = field_value(p, &channel->output_mode);
    bool pwm = is_set(p, channel->pwm);
    any_pwm |= pwm;
    counter->buffer[i] = channel->written >> (i != CHANNEL_C && is_set(p, timer->enhanced));
    counter->actions[i] = (pwm ? PWM_ACTIONS : MATCH_ACTIONS)[com];
    channel->drives_inverse = pwm && com == COM_TOGGLE;
    if (channel->drives_inverse && p->avr->data[channel->dead_time] && edges_matter(p, channel->inverse_pin))
      timer->unmodelled = "a timer's dead time generator";
  }
  int mode = field_value(p, &timer->mode);
  bool ten_bit = timer->high_address != ABSENT;
  if (ten_bit && counter->buffer[CHANNEL_C] < LEAST_TEN_BIT_TOP) counter->buffer[CHANNEL_C] = LEAST_TEN_BIT_TOP;
  counter->waveform = !any_pwm ? COUNT_NORMAL : mode & WGM_DUAL_SLOPE ? COUNT_FREQUENCY_CORRECT : COUNT_FAST_PWM;
  counter->overflows_at_top = ten_bit || any_pwm;
  counter->top_source = counter->overflows_at_top || is_set(p, timer->clear_on_top) ? TOP_COMPARE_C : TOP_FIXED;
  counter->fixed_top = counter->max;
  counter->locked = is_set(p, timer->lock);
  counter->no_spike = !ten_bit;
  if (any_pwm && mode & WGM_PWM6) timer->unmodelled = "Timer4's PWM6 mode";
}

void configure_waveform(Peripherals *p, IoTimer *timer) {
  TimerCounter *counter = &timer->counter;
  timer->unmodelled = is_set(p, timer->asynchronous) ? "Timer2 on a watch crystal" : NULL;
  if (timer->high_speed) configure_high_speed(p, timer);
  else configure_ordinary(p, timer);
  if (counter->waveform < COUNT_PHASE_CORRECT) counter->down = false;
  bool stopped = timer->divider_bits == ABSENT && timer->clock_edge == ABSENT;
  if (counter->waveform == COUNT_NORMAL || stopped) load_buffers(counter);
}

static avr_cycle_count_t refuse_if_unchanged(avr_t *avr, avr_cycle_count_t when, void *param) {
  IoTimer *timer = param;
  Peripherals *p = timer->owner;
  if (timer->unmodelled && field_value(p, &timer->clock_select)) on_not_modelled(p, timer->unmodelled);
  return 0;
}

static uint64_t source_rate(const Peripherals *p, const IoTimer *timer) {
  if (is_set(p, timer->prescaler_reset)) return 0;  // it stays set only under TSM
  if (p->sleep.clock_stopped && !(timer->asynchronous != ABSENT && p->sleep.timer2_runs)) return 0;
  int pll_hz = timer->high_speed ? timer_pll_hz(p) : ABSENT;
  if (pll_hz != ABSENT) return ((uint64_t)pll_hz << RATE_FRACTION_BITS) / p->avr->frequency;
  return 1 << (RATE_FRACTION_BITS - p->clock_shift);
}

void configure_clock(Peripherals *p, IoTimer *timer) {
  int select = is_set(p, timer->power_off) ? 0 : field_value(p, &timer->clock_select);
  timer->rate = source_rate(p, timer);
  timer->clock_edge = ABSENT;
  if (timer->high_speed) {
    timer->divider_bits = select ? select - 1 : ABSENT;
  } else if (timer->asynchronous != ABSENT) {
    timer->divider_bits = FINE_DIVIDER_BITS[select];
  } else {
    timer->divider_bits = DIVIDER_BITS[select];
    if (select >= CLOCK_ON_FALLING) timer->clock_edge = select == CLOCK_ON_RISING;
  }
  // Firmware that changes a mode one register at a time may pass through any other on the way.
  if (timer->unmodelled && select && !avr_cycle_timer_status(p->avr, refuse_if_unchanged, timer))
    avr_cycle_timer_register(p->avr, cycles_in(p, SETTLING_US), refuse_if_unchanged, timer);
}
