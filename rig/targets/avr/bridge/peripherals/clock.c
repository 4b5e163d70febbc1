// The system clock's prescaler, and the PLL that can clock a high-speed timer.
#include "internal.h"

enum { DIVIDER_BITS = 0x0F, MOST_DIVIDER_BITS = 8, LOCK_US = 100 };
enum { TINY_PLL_HZ = 64000000, PLL_STEP_HZ = 8000000 };

int timer_pll_hz(const Peripherals *p) {
  const SystemClock *clock = &p->clock;
  int postscaler = field_value(p, &clock->pll_postscaler);  // 1, 2 and 3 divide by 1, 1.5 and 2
  if (!postscaler && !is_set(p, clock->pll_to_timer)) return ABSENT;
  if (!is_set(p, clock->pll_enable)) return 0;
  if (!postscaler) return TINY_PLL_HZ >> is_set(p, clock->pll_low_speed);
  return PLL_STEP_HZ * (field_value(p, &clock->pll_frequency) + 2) * 2 / (postscaler + 1);
}

static avr_cycle_count_t pll_locked(avr_t *avr, avr_cycle_count_t when, void *param) {
  Peripherals *p = param;
  set_bit(p, p->clock.pll_locked, is_set(p, p->clock.pll_enable));
  return 0;
}

static void follow_pll(Peripherals *p) {
  if (!is_set(p, p->clock.pll_enable)) {
    set_bit(p, p->clock.pll_locked, false);
  } else if (!avr_cycle_timer_status(p->avr, pll_locked, p)) {
    avr_cycle_timer_register(p->avr, cycles_in(p, LOCK_US), pll_locked, p);
  }
}

// The divider changes only within four cycles of a write of CLKPCE alone.
static void write_prescaler(Peripherals *p, uint8_t value) {
  const SystemClock *clock = &p->clock;
  if (value == mask_of(clock->change_enable)) {
    open_timed_bit(p, clock->change_enable);
  } else if (is_set(p, clock->change_enable) && !(value & mask_of(clock->change_enable))) {
    int bits = p->avr->data[clock->prescaler_address] = value & DIVIDER_BITS;
    if (bits > MOST_DIVIDER_BITS) on_not_modelled(p, "a reserved clock prescaler");
    else p->clock_shift = bits;
  }
}

void clock_written(Peripherals *p, int address, uint8_t value) {
  const SystemClock *clock = &p->clock;
  if (address == clock->prescaler_address) write_prescaler(p, value);
  else follow_pll(p);
  retime_timers(p);
}

void attach_clock(Peripherals *p) {
  SystemClock *clock = &p->clock;
  clock->prescaler_address = find_register(p, UNIT_CLOCK, "CLKPR");
  clock->change_enable = fact(p, "CLKPCE");
  clock->pll_enable = find_bit(p, UNIT_CLOCK, "PLLE");
  clock->pll_locked = fact(p, "PLOCK");
  clock->pll_to_timer = fact(p, "PCKE");
  clock->pll_low_speed = fact(p, "LSM");
  clock->pll_frequency = find_field(p, UNIT_CLOCK, "PDIV");
  clock->pll_postscaler = find_field(p, UNIT_CLOCK, "PLLTM");
  own_register(p, clock->prescaler_address);
  own_bit(p, clock->pll_locked);
}
