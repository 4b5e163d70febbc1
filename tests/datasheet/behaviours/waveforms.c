// Timer1 of the ATmega328P, one count at a time: the firmware clocks it through its own T1 pin.
#include "behaviours.h"

#ifdef UNO
enum { T1_PIN = _BV(5), ICP1_PIN = _BV(0), OC1A_PIN = _BV(1), OC1B_PIN = _BV(2) };

static void count(uint16_t counts) {
  while (counts--) {
    PORTD |= T1_PIN;
    PORTD &= ~T1_PIN;
  }
}

// Says, after each count, the flags that it set, OC1B, OC1A and TCNT1.
static void follow(uint8_t counts) {
  while (counts--) {
    TIFR1 = 0xFF;
    count(1);
    say(TIFR1 << 8 | (PINB & (OC1A_PIN | OC1B_PIN)) << 5 | (TCNT1 & 0x3F));
  }
}

static void start(uint8_t mode, uint8_t outputs, uint16_t a, uint16_t b) {
  DDRD = T1_PIN;
  DDRB = OC1A_PIN | OC1B_PIN;
  OCR1A = a;
  OCR1B = b;
  TCCR1A = outputs << 4 | (mode & 3);
  TCCR1B = (mode & 12) << 1;
  ICR1 = 5;
  TCCR1B |= ON_RISING;
}

// The argument's digits are WGM, the COM bits, OCR1A and OCR1B.
BEHAVIOUR(waveform) {
  start(argument >> 12, argument >> 8 & 15, argument >> 4 & 15, argument & 15);
  follow(24);
}

// OCR1B goes from 1 to 3 once the counter has reached 2.
BEHAVIOUR(buffering) {
  start(argument, 0, 5, 1);
  count(2);
  OCR1B = 3;
  follow(14);
}

BEHAVIOUR(write_blocks_a_match) {
  start(0, 0, 3, 4);
  TCNT1 = 3;
  follow(2);
}

BEHAVIOUR(top_below_the_count) {
  start(4, 0, 20, 30);
  count(10);
  OCR1A = 5;
  count(65525);
  say(TCNT1);
  say(TIFR1 & _BV(TOV1));
  count(7);
  say(TCNT1);
  say(TIFR1 & _BV(TOV1));
}

BEHAVIOUR(forced_match) {
  start(0, 0x4, 9, 9);
  TCCR1C = _BV(FOC1A);
  say(PINB & OC1A_PIN);
  say(TIFR1 | TCCR1C);
  TCCR1A = 0;
  say(PINB & OC1A_PIN);
}

BEHAVIOUR(input_capture) {
  start(0, 0, 99, 99);
  DDRB |= ICP1_PIN;
  TCCR1B |= argument;
  count(3);
  PORTB |= ICP1_PIN;
  count(4);
  PORTB &= ~ICP1_PIN;
  count(5);
  say(ICR1);
  say(TIFR1);
}

// The cycles from the start of a pulse to its end, and to the start of the next, found by polling the pin.
BEHAVIOUR(polled_pwm) {
  DDRD = _BV(6);
  OCR0A = 63;
  TCCR0A = _BV(COM0A1) | _BV(WGM01) | _BV(WGM00);
  TCCR0B = BY_64;
  while (!(PIND & _BV(6))) {}
  START_STOPWATCH(BY_1);
  while (PIND & _BV(6)) {}
  say(TCNT1);
  while (!(PIND & _BV(6))) {}
  say(TCNT1);
}
#endif
