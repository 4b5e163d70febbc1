// Timers that run by themselves. The tests count their interrupts in a known time.
#include "behaviours.h"

static void count_for_ever(void) {
  sei();
  for (;;) {}
}

// The argument is WGM, and CS above it.
BEHAVIOUR(timer0_overflows) {
  OCR0A = 199;
  TCCR0A = argument & 3;
  TCCR0B = (argument & 4) << 1 | argument >> 4;
  TIMSK0 = argument % 16 == 2 ? _BV(OCIE0A) : _BV(TOIE0);
  count_for_ever();
}

#ifdef TCCR2A
BEHAVIOUR(timer2_overflows) {
  OCR2A = 199;
  TCCR2A = argument & 3;
  TCCR2B = (argument & 4) << 1 | argument >> 4;
  TIMSK2 = argument % 16 == 2 ? _BV(OCIE2A) : _BV(TOIE2);
  count_for_ever();
}

BEHAVIOUR(timer2_on_a_crystal) {
  ASSR = _BV(AS2);
  TCCR2B = argument;
  _delay_ms(5);
}
#endif

#define WIDE_OVERFLOWS(n) \
  BEHAVIOUR(timer##n##_overflows) { \
    uint8_t mode = argument & 15; \
    OCR##n##A = 999; \
    TCCR##n##A = mode & 3; \
    TCCR##n##B = (mode & 12) << 1; \
    ICR##n = 1499; \
    TCCR##n##B |= argument >> 4; \
    TIMSK##n = mode == 4 ? _BV(OCIE1A) : mode == 12 ? _BV(ICIE1) : _BV(TOIE1); \
    count_for_ever(); \
  }

#ifdef TCCR1B
WIDE_OVERFLOWS(1)

// Nothing looks at the timer for many periods.
BEHAVIOUR(count_after_a_long_time) {
  TCCR1A = argument & 3;
  TCCR1B = (argument & 12) << 1 | BY_64;
  _delay_ms(1000);
  say(TCNT1);
}

BEHAVIOUR(temporary_register) {
  TCNT1H = 0x12;
  say(TCNT1);
  TCNT1H = 0x12;
  TCNT1L = 0x34;
  say(TCNT1);
  OCR1AH = 0x56;
  OCR1BL = 0x78;
  say(OCR1A);
  say(OCR1B);
  OCR1AH = 0x9A;
  (void)TCNT1L;  // as a handler might, between the two halves
  OCR1AL = 0xBC;
  say(OCR1A);
  TCCR1A = _BV(WGM10);
  OCR1A = 15624;
  say(OCR1A);
}

BEHAVIOUR(count_is_latched) {
  TCNT1 = 250;
  TCCR1B = BY_1;
  (void)TCNT1L;
  CYCLES(1000);
  say(TCNT1H);
}

BEHAVIOUR(prescaler_is_shared) {
  CYCLES(700);
  GTCCR = _BV(TSM) | _BV(PSRSYNC);
  TCCR0B = TCCR1B = BY_1024;
  CYCLES(5000);
  say(TCNT0);
  GTCCR = 0;
  CYCLES(900);
  say(TCNT1);
  say(TCNT0);
  CYCLES(130);
  say(TCNT1);
  say(TCNT0);
  for (uint8_t i = 0; i < 10; i++) {
    GTCCR = _BV(PSRSYNC);
    CYCLES(900);
  }
  say(TCNT1);
  say(GTCCR);
}

BEHAVIOUR(timer_powered_down) {
  TCCR1B = BY_64;
  CYCLES(650);
  PRR = _BV(PRTIM1);
  _delay_ms(1);
  TCNT1 = 500;
  PRR = 0;
  say(TCNT1);
}

BEHAVIOUR(reserved_mode) {
  TCCR1A = _BV(WGM10);
  TCCR1B = _BV(WGM13) | _BV(WGM12) | BY_8;
  if (argument) TCCR1A = _BV(WGM11);
  _delay_ms(5);
}
#endif

#ifdef TCCR3B
WIDE_OVERFLOWS(3)
#endif
#ifdef TCCR5B
WIDE_OVERFLOWS(4)
WIDE_OVERFLOWS(5)
#endif

#ifdef TC4H
// The argument is PLLFRQ, and whether to count both ways above it.
BEHAVIOUR(ten_bit_overflows) {
  PLLFRQ = argument;
  PLLCSR = _BV(PINDIV) | _BV(PLLE);
  while (!(PLLCSR & _BV(PLOCK))) {}
  TC4H = 999 >> 8;
  OCR4C = 999 & 0xFF;
  TCCR4A = _BV(PWM4A);
  TCCR4D = argument >> 8;
  TCCR4B = _BV(CS42) | _BV(CS40);  // by 16
  TIMSK4 = _BV(TOIE4);
  count_for_ever();
}

BEHAVIOUR(ten_bit_registers) {
  say(OCR4C);
  TC4H = 2;
  OCR4A = 0x34;
  TC4H = 0;
  say(OCR4A);
  say(TC4H);
  TCCR4A = _BV(COM4A1);
  say(TCCR4C);
}

// The share of 1,000 looks in which each of the pair is high.
BEHAVIOUR(complementary_outputs) {
  DDRC = _BV(6) | _BV(7);
  OCR4A = 63;
  TCCR4A = _BV(COM4A0) | _BV(PWM4A);
  TCCR4B = _BV(CS40);
  uint16_t direct = 0, inverse = 0;
  for (uint16_t i = 0; i < 1000; i++) {
    uint8_t pins = PINC;
    direct += pins >> 7;
    inverse += pins >> 6 & 1;
    CYCLES(2);
  }
  say(direct);
  say(inverse);
}
#endif

#ifdef CTC1
// The argument is TCCR1, and PLLCSR above it.
BEHAVIOUR(tiny_timer1) {
  PLLCSR = argument >> 8;
  OCR1A = OCR1C = 199;
  TCCR1 = argument;
  TIMSK = argument & _BV(CTC1) ? _BV(OCIE1A) : _BV(TOIE1);
  count_for_ever();
}
#endif

// A square wave of F_CPU / 128 / (argument + 1) on OC0A, which is PB0, PB7 or PD6.
BEHAVIOUR(square_wave) {
  DDRB = _BV(0) | _BV(7);
#ifdef DDRD
  DDRD = _BV(6);
#endif
  OCR0A = argument;
  TCCR0A = _BV(COM0A0) | _BV(WGM01);
  TCCR0B = BY_64;
  for (;;) {}
}
