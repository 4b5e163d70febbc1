// Sleep modes, by the table "Active Clock Domains and Wake-up Sources in the Different Sleep Modes".
#include "internal.h"

enum { IDLE, NOISE_REDUCTION, POWER_DOWN, POWER_SAVE, STANDBY = 6, EXTENDED_STANDBY };
enum { WAKING_CYCLES = 4, STANDBY_START_UP_CYCLES = 6 };

static uint64_t wake_sources(const SleepController *sleep, int mode) {
  if (mode == IDLE) return UINT64_MAX;
  if (mode == NOISE_REDUCTION) return sleep->wake_always | sleep->wake_from_noise_reduction;
  return sleep->wake_always | (sleep->timer2_runs ? sleep->wake_from_power_save : 0);
}

static void fall_asleep(Peripherals *p, int mode) {
  SleepController *sleep = &p->sleep;
  p->avr->state = cpu_Stopped;  // which tells this sleep from one that SLEEP has only just asked for
  if (mode > POWER_SAVE && mode < STANDBY) on_not_modelled(p, "a reserved sleep mode");
  if (mode == NOISE_REDUCTION || (mode == IDLE && is_set(p, sleep->adc_interrupt_enable))) adc_cpu_halted(p);
  sleep->timer2_runs = mode == POWER_SAVE || mode == EXTENDED_STANDBY;
  sleep->clock_stopped = mode != IDLE;
  if (sleep->clock_stopped) retime_timers(p);
}

// The oscillator has to start again, unless it was kept running.
static int start_up_cycles(const Peripherals *p, int mode) {
  if (mode >= STANDBY) return STANDBY_START_UP_CYCLES;
  if (mode == POWER_SAVE && p->interrupts.pending & p->sleep.wake_from_power_save) return 0;
  return mode >= POWER_DOWN ? p->sleep.start_up_cycles : 0;
}

static void wake(Peripherals *p) {
  p->avr->state = cpu_Running;
  p->sleep.waking = false;
  if (p->sleep.clock_stopped) {
    p->sleep.clock_stopped = false;
    retime_timers(p);
  }
  p->avr->cycle += WAKING_CYCLES << p->clock_shift;
  // If SEI came just before SLEEP, the one instruction that must follow it has now run.
  p->avr->interrupt_state = p->interrupts.pending && p->avr->sreg[S_I];
}

static avr_cycle_count_t oscillator_started(avr_t *avr, avr_cycle_count_t when, void *param) {
  wake(param);
  return 0;
}

bool still_asleep(Peripherals *p) {
  SleepController *sleep = &p->sleep;
  if (sleep->waking) return true;
  if (!is_set(p, sleep->enable)) {
    p->avr->state = cpu_Running;
    return false;
  }
  int mode = field_value(p, &sleep->mode);
  bool just_asked = p->avr->state == cpu_Sleeping;
  if (just_asked) fall_asleep(p, mode);
  if (!(p->interrupts.pending & wake_sources(sleep, mode))) return true;
  int cycles = just_asked ? 0 : start_up_cycles(p, mode);
  sleep->waking = cycles > 0;
  if (sleep->waking) avr_cycle_timer_register(p->avr, cycles, oscillator_started, p);
  else wake(p);
  return sleep->waking;
}

static uint64_t vectors_named(const Peripherals *p, const char *const *names) {
  uint64_t vectors = 0;
  for (; *names; names++) {
    int number = fact(p, "%s_vect", *names);
    if (number != ABSENT) vectors |= 1ull << number;
  }
  return vectors;
}

void attach_sleep(Peripherals *p) {
  static const char *const ALWAYS[] = {"INT0", "INT1", "INT2", "INT3", "INT4", "INT5", "INT6", "INT7", "PCINT0",
                                       "PCINT1", "PCINT2", "WDT", "USB_GEN", "USI_START", NULL};
  static const char *const FROM_NOISE_REDUCTION[] = {"ADC", "EE_READY", "SPM_READY", NULL};
  static const char *const FROM_POWER_SAVE[] = {"TIMER2_COMPA", "TIMER2_COMPB", "TIMER2_OVF", NULL};
  SleepController *sleep = &p->sleep;
  sleep->enable = fact(p, "SE");
  sleep->adc_interrupt_enable = fact(p, "ADIE");
  sleep->mode = find_field(p, UNIT_NONE, "SM");
  sleep->start_up_cycles = fact(p, "start_up_cycles");
  sleep->wake_always = vectors_named(p, ALWAYS);
  sleep->wake_from_noise_reduction = vectors_named(p, FROM_NOISE_REDUCTION);
  sleep->wake_from_power_save = vectors_named(p, FROM_POWER_SAVE);
}
