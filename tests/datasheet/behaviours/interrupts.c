// The interrupt controller, and the pins' interrupts. The firmware makes its own edges, on outputs.
#include "behaviours.h"

#ifdef UNO
static void pulse_int0(void) {
  PORTD |= _BV(2);
  PORTD &= ~_BV(2);
}

static void overflow_timers(void) {
  TCCR0B = TCCR1B = TCCR2B = BY_1;
  _delay_ms(5);
  TCCR0B = TCCR1B = TCCR2B = 0;
}

BEHAVIOUR(priorities) {
  on_interrupt = say_vector;
  overflow_timers();
  TIMSK0 = TIMSK1 = TIMSK2 = _BV(TOIE0);
  DDRD = _BV(2);
  EICRA = _BV(ISC01);
  EIMSK = _BV(INT0);
  pulse_int0();
  sei();
  _delay_ms(1);
}

static void say_progress(uint8_t vector) { say(GPIOR1); }

BEHAVIOUR(one_instruction_between_handlers) {
  on_interrupt = say_progress;
  overflow_timers();
  TIMSK0 = TIMSK1 = TIMSK2 = _BV(TOIE0);
  asm volatile("sei\n sbi %0, 0\n out %1, %2\n out %1, %3\n nop" ::"I"(_SFR_IO_ADDR(PORTB)), "I"(_SFR_IO_ADDR(GPIOR1)),
               "r"((uint8_t)2), "r"((uint8_t)3));
  say(PORTB);
}

BEHAVIOUR(sei_then_cli) {
  overflow_timers();
  TIMSK0 = _BV(TOIE0);
  sei();
  cli();
  say(entries);
  sei();
  NOP();
  cli();
  say(entries);
}

BEHAVIOUR(flag_waits_while_masked) {
  sei();
  overflow_timers();
  if (argument) TIFR1 = _BV(TOV1);
  TIMSK1 = _BV(TOIE1);
  _delay_ms(1);
  say(entries);
  say(TIFR1 & _BV(TOV1));
}

BEHAVIOUR(clearing_flags) {
  overflow_timers();
  say(TIFR0);
  TIFR0 = 0;
  say(TIFR0);
  asm volatile("sbi %0, 1" ::"I"(_SFR_IO_ADDR(TIFR0)));
  say(TIFR0);
  asm volatile("cbi %0, 1" ::"I"(_SFR_IO_ADDR(TIFR0)));
  say(TIFR0);
  TIFR0 = _BV(TOV0);
  say(TIFR0);
}

BEHAVIOUR(external_edges) {
  DDRD = _BV(2);
  EICRA = argument;
  EIMSK = _BV(INT0);
  sei();
  PORTD = _BV(2);
  _delay_us(20);
  say(entries);
  PORTD = 0;
  _delay_us(20);
  say(entries);
}

static void release_on_the_fifth(uint8_t vector) {
  if (entries == 5) PORTD = _BV(2);
}

BEHAVIOUR(external_level) {
  on_interrupt = release_on_the_fifth;
  DDRD = _BV(2);
  pulse_int0();
  say(EIFR);
  EIMSK = _BV(INT0);
  sei();
  _delay_ms(1);
  say(entries);
}

BEHAVIOUR(pin_change) {
  DDRB = DDRC = 0x3F;
  PCMSK1 = _BV(PCINT9);
  PORTB = PORTC = _BV(0);
  say(PCIFR);
  PORTC = _BV(1);
  say(PCIFR);
  PCIFR = _BV(PCIF1);
  say(PCIFR);
  PINC = _BV(1);
  on_interrupt = say_vector;
  PCICR = _BV(PCIE1);
  sei();
  _delay_us(50);
}

BEHAVIOUR(pwm_interrupts_its_own_pin) {
  DDRD = _BV(3);
  EICRA = _BV(ISC11) | _BV(ISC10);
  EIMSK = _BV(INT1);
  OCR2B = 100;
  TCCR2A = _BV(COM2B1) | _BV(WGM20);
  TCCR2B = _BV(CS22);
  sei();
  for (;;) {}
}
#endif

#ifdef TCCR1B
// The cycles that an interrupt takes, less those that its handler takes when it is called.
BEHAVIOUR(response_time) {
  void __vector_1(void);
  DDRD = 0xFF;
  EICRA = _BV(ISC00);
  EIMSK = _BV(INT0);
  PORTD = 0xFF;
  START_STOPWATCH(BY_1);
  uint16_t start, interrupted, called;
  asm volatile("lds %A0, %3\n lds %B0, %3+1\n sei\n nop\n cli\n"
               "lds %A1, %3\n lds %B1, %3+1\n nop\n nop\n call __vector_1\n cli\n"
               "lds %A2, %3\n lds %B2, %3+1"
               : "=&r"(start), "=&r"(interrupted), "=&r"(called) : "n"(_SFR_MEM_ADDR(TCNT1L)));
  say((interrupted - start) - (called - interrupted));
}
#endif
