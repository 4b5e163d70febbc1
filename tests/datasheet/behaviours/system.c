// The watchdog, sleep, and the system clock.
#include <avr/power.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

#include "behaviours.h"

extern volatile uint16_t said_count;

static void set_watchdog(uint8_t value) {
  WDTCSR = _BV(WDCE) | _BV(WDE);
  WDTCSR = value;
}

BEHAVIOUR(watchdog_interrupts) {
  set_watchdog(_BV(WDIE) | argument);
  sei();
  for (;;) {}
}

// Says how the watchdog's reset left things.
static void finish_if_reset(void) {
  if (!said_count) return say(MCUSR);
  say(MCUSR);
  set_watchdog(0);
  say(WDTCSR);
  MCUSR = 0;
  set_watchdog(0);
  say(WDTCSR);
  finish();
}

// The argument is WDTCSR, and whether to allow interrupts above it.
BEHAVIOUR(watchdog_resets) {
  finish_if_reset();
  set_watchdog(argument);
  if (argument >> 8) sei();
  for (;;) {}
}

BEHAVIOUR(watchdog_is_fed) {
  finish_if_reset();
  wdt_enable(WDTO_15MS);
  for (uint8_t i = 0; i < 10; i++) {
    _delay_ms(10);
    wdt_reset();
  }
  for (;;) {}
}

BEHAVIOUR(watchdog_timed_sequence) {
  set_watchdog(_BV(WDE) | _BV(WDP2));
  WDTCSR = 0;
  say(WDTCSR);
  WDTCSR = _BV(WDCE) | _BV(WDE) | _BV(WDP2);
  CYCLES(5);
  WDTCSR = 0;
  say(WDTCSR);
  set_watchdog(0);
  say(WDTCSR);
}

// Timer0 would interrupt after 256 * 64 cycles, and the watchdog after 64 ms.
BEHAVIOUR(what_wakes) {
  on_interrupt = say_vector;
  set_watchdog(_BV(WDIE) | _BV(WDP1));
  TIMSK0 = _BV(TOIE0);
  TCCR0B = BY_64;
#ifdef TCCR2A
  TIMSK2 = _BV(TOIE2);
  TCCR2B = _BV(CS22) | _BV(CS21) | _BV(CS20);
#endif
  set_sleep_mode(argument * _BV(SM0));
  sei();
  sleep_mode();
  cli();
  say(TCNT0);
}

BEHAVIOUR(sleep_needs_enabling) {
  set_sleep_mode(SLEEP_MODE_PWR_DOWN);
  sleep_cpu();
  say(1);
}

BEHAVIOUR(pending_interrupt_ends_sleep) {
  TCCR0B = BY_1;
  TIMSK0 = _BV(TOIE0);
  CYCLES(300);
  TCCR0B = 0;
  sleep_enable();
  sei();
  sleep_cpu();
  cli();
  say(entries);
}

#ifdef UNO
// The test presses a button on INT0.
BEHAVIOUR(button_wakes) {
  on_interrupt = say_vector;
  PORTD = _BV(2);
  if (argument) {
    PCMSK2 = _BV(PCINT18);
    PCICR = _BV(PCIE2);
  } else {
    EICRA = _BV(ISC01);
    EIMSK = _BV(INT0);
  }
  set_sleep_mode(SLEEP_MODE_PWR_DOWN);
  sei();
  sleep_mode();
}
#endif

BEHAVIOUR(slow_clock) {
  clock_prescale_set(argument);
  TCCR0B = BY_1024;
  CYCLES(100 * 1024L + 100);
  say(TCNT0);
}

BEHAVIOUR(clock_needs_its_sequence) {
  CLKPR = 3;
  say(CLKPR);
  CLKPR = _BV(CLKPCE);
  CYCLES(5);
  CLKPR = 3;
  say(CLKPR);
}

#ifdef SRE
BEHAVIOUR(external_ram) { XMCRA = _BV(SRE); }
#endif
