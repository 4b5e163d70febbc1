// The ADC and the analog comparator.
#include <avr/sleep.h>

#include "behaviours.h"

enum { SLOWEST = _BV(ADEN) | 7 };  // an ADC clock of 128 cycles

static void convert(void) {
  ADCSRA |= _BV(ADSC);
  while (ADCSRA & _BV(ADSC)) {}
}

// The argument is ADMUX, and ADCSRB above it.
BEHAVIOUR(reading) {
  ADMUX = argument;
  ADCSRB = argument >> 8;
  ADCSRA = SLOWEST;
  convert();
  say(ADC);
}

BEHAVIOUR(free_running) {
  ADCSRA = SLOWEST | _BV(ADATE) | _BV(ADIE) | _BV(ADSC);
  sei();
  for (;;) {}
}

#ifdef UNO
BEHAVIOUR(conversion_time) {
  ADCSRA = SLOWEST;
  for (uint8_t i = 0; i < 2; i++) {
    START_STOPWATCH(BY_1);
    convert();
    say(TCNT1);
  }
}

BEHAVIOUR(channel_is_latched) {
  ADMUX = _BV(REFS0) | 1;
  ADCSRA = SLOWEST | _BV(ADSC);
  _delay_us(20);
  ADMUX = _BV(REFS0) | 2;
  say(ADC);
  _delay_ms(1);
  say(ADC);
}

BEHAVIOUR(low_byte_locks_the_result) {
  ADMUX = _BV(REFS0) | 1;
  ADCSRA = SLOWEST;
  convert();
  (void)ADCL;
  ADMUX = _BV(REFS0) | 2;
  convert();
  say(ADCH);
  convert();
  say(ADCH);
}

// It needs a rising flag, so with no handler to clear TOV0 there is one conversion.
BEHAVIOUR(triggered_by_overflow) {
  ADCSRB = _BV(ADTS2);
  ADCSRA = SLOWEST | _BV(ADATE) | _BV(ADIE);
  TIMSK0 = argument;
  TCCR0B = BY_256;
  sei();
  for (;;) {}
}

BEHAVIOUR(adc_powered_down) {
  ADMUX = _BV(REFS0) | 1;
  PRR = _BV(PRADC);
  ADCSRA = SLOWEST;
  convert();
  say(ADC);
}

BEHAVIOUR(noise_reduction) {
  on_interrupt = say_vector;
  ADMUX = _BV(REFS0) | 1;
  ADCSRA = SLOWEST | _BV(ADIE);
  set_sleep_mode(SLEEP_MODE_ADC);
  sei();
  START_STOPWATCH(BY_256);
  sleep_mode();
  say(TCNT1);
  say(ADC);
}

// The band gap against an ADC channel.
BEHAVIOUR(comparator_output) {
  ADMUX = argument;
  ADCSRB = _BV(ACME);
  ACSR = _BV(ACBG);
  say(ACSR >> ACO & 1);
}

// The band gap against AIN1, which goes high and then low.
BEHAVIOUR(comparator_edges) {
  DDRD = _BV(7);
  ACSR = _BV(ACBG) | _BV(ACIC) | argument;
  ACSR |= _BV(ACI);
  ACSR |= _BV(ACIE);
  sei();
  TCNT1 = 77;
  PORTD = _BV(7);
  _delay_us(20);
  say(entries);
  TCNT1 = 88;
  PORTD = 0;
  _delay_us(20);
  say(entries);
  say(ICR1);
}
#endif
