// The watchdog, and MCUSR, which tells why the chip was reset.
#include "internal.h"

enum { SHORTEST_US = 16000, LONGEST_PRESCALER = 9 };  // 2,048 cycles of 128 kHz, doubled for each step of WDP

// The first time-out after this cycle. WDR only notes when it ran, so that it is cheap.
static uint64_t next_time_out(const Peripherals *p, uint64_t after) {
  uint64_t period = cycles_in(p, SHORTEST_US) << field_value(p, &p->watchdog.prescaler);
  uint64_t restarted = p->watchdog.restarted;
  return after < restarted ? restarted + period : after + period - (after - restarted) % period;
}

static avr_cycle_count_t time_out(avr_t *avr, avr_cycle_count_t when, void *param) {
  Peripherals *p = param;
  IoWatchdog *watchdog = &p->watchdog;
  if (next_time_out(p, when - 1) != when) return next_time_out(p, when);  // it has been restarted since
  bool interrupts = is_set(p, watchdog->interrupt_enable);
  if (is_set(p, watchdog->enable) && (!interrupts || is_set(p, watchdog->flag))) on_watchdog_reset(p);
  else raise_flag(p, watchdog->flag);
  return next_time_out(p, when);
}

static void schedule_time_out(Peripherals *p) {
  IoWatchdog *watchdog = &p->watchdog;
  if (is_set(p, watchdog->reset_flag)) set_bit(p, watchdog->enable, true);
  if (!watchdog->running) watchdog->restarted = p->avr->cycle;
  watchdog->running = is_set(p, watchdog->enable) || is_set(p, watchdog->interrupt_enable);
  if (!watchdog->running) {
    avr_cycle_timer_cancel(p->avr, time_out, p);
    return;
  }
  if (field_value(p, &watchdog->prescaler) > LONGEST_PRESCALER) on_not_modelled(p, "a reserved watchdog time-out");
  schedule_at(p, next_time_out(p, p->avr->cycle), time_out, p);
}

// Clearing WDE, or changing the time-out, works only within four cycles of setting WDCE and WDE together.
void watchdog_written(Peripherals *p, int address, uint8_t value) {
  IoWatchdog *watchdog = &p->watchdog;
  if (address == watchdog->status) {
    watchdog->reset_flags &= value;
    p->avr->data[address] = watchdog->reset_flags;
    return;
  }
  bool unlocked = is_set(p, watchdog->change_enable), enable = writes_one(address, value, watchdog->enable);
  if (unlocked || enable) set_bit(p, watchdog->enable, enable);
  if (unlocked || watchdog->free_prescaler) store_field(p, &watchdog->prescaler, value);
  if (enable && writes_one(address, value, watchdog->change_enable)) open_timed_bit(p, watchdog->change_enable);
  else set_bit(p, watchdog->change_enable, false);
  schedule_time_out(p);
}

// With both enabled, the first time-out interrupts and the next resets.
void watchdog_handler_entered(Peripherals *p) {
  if (is_set(p, p->watchdog.enable)) set_bit(p, p->watchdog.interrupt_enable, false);
}

void reset_watchdog(Peripherals *p, ResetCause cause, bool bootloader_ran) {
  static const char *const FLAGS[] = {[POWER_ON_RESET] = "PORF", [EXTERNAL_RESET] = "EXTRF", [WATCHDOG_RESET] = "WDRF"};
  IoWatchdog *watchdog = &p->watchdog;
  if (cause == POWER_ON_RESET) watchdog->reset_flags = 0;
  watchdog->reset_flags = bootloader_ran ? 0 : watchdog->reset_flags | mask_of(fact(p, "%s", FLAGS[cause]));
  p->avr->data[watchdog->status] = watchdog->reset_flags;
  watchdog->running = false;
  schedule_time_out(p);
}

void attach_watchdog(Peripherals *p) {
  IoWatchdog *watchdog = &p->watchdog;
  watchdog->status = find_register(p, UNIT_WATCHDOG, "MCUSR");
  watchdog->enable = find_bit(p, UNIT_WATCHDOG, "WDE");
  watchdog->interrupt_enable = fact(p, "WDIE");
  watchdog->flag = fact(p, "WDIF");
  watchdog->change_enable = fact(p, "WDCE");
  watchdog->reset_flag = fact(p, "WDRF");
  watchdog->prescaler = find_field(p, UNIT_NONE, "WDP");
  watchdog->vector = fact(p, "WDT_vect");
  watchdog->free_prescaler = fact(p, "free_watchdog_time_out") != ABSENT;
  p->registers[address_of(watchdog->enable)].writable = mask_of(watchdog->interrupt_enable);
}
