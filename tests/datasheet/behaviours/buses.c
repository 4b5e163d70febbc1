// The ports and the serial buses.
#include <avr/sleep.h>

#include "behaviours.h"

BEHAVIOUR(pull_ups) {
  PORTB = _BV(1);
  NOP();
  say(PINB & _BV(1));
  MCUCR = _BV(PUD);
  NOP();
  say(PINB & _BV(1));
}

#ifdef UNO
BEHAVIOUR(digital_input_disabled) {
  PORTC = 0x03;
  DIDR0 = _BV(ADC0D);
  NOP();
  say(PINC & 0x03);
}

static void start_spi(uint8_t rate) {
  DDRB = _BV(2) | _BV(3) | _BV(5);
  SPCR = _BV(SPE) | _BV(MSTR) | (rate & 3);
  SPSR = rate >> 2;
}

BEHAVIOUR(spi_byte_time) {
  start_spi(argument);
  START_STOPWATCH(BY_1);
  SPDR = 0;
  while (!(SPSR & _BV(SPIF))) {}
  say(TCNT1);
}

BEHAVIOUR(spi_flags) {
  start_spi(3);
  SPDR = 0;
  SPDR = 0;
  _delay_ms(1);
  (void)SPDR;
  say(SPSR);
  (void)SPDR;
  say(SPSR);
  SPCR |= _BV(SPIE);
  sei();
  SPDR = 0;
  _delay_ms(1);
  say(entries);
  say(SPSR);
}

// The test holds SS low.
BEHAVIOUR(spi_selected) {
  start_spi(0);
  PORTB = _BV(2);
  DDRB &= ~argument;
  _delay_ms(2);
  SPDR = 0;
  say(SPCR & _BV(MSTR));
}

static void start_usart(uint8_t format) {
  UBRR0 = 9;  // 160 cycles a bit
  UCSR0C = format;
  UCSR0B = _BV(TXEN0) | _BV(RXEN0);
}

BEHAVIOUR(usart_frame) {
  start_usart(argument);
  START_STOPWATCH(BY_1);
  UDR0 = 0xC1;
  while (!(UCSR0A & _BV(TXC0))) {}
  say(TCNT1 / 160);
}

BEHAVIOUR(usart_flags) {
  start_usart(6);
  say(UCSR0A);
  UDR0 = 'a';
  UDR0 = 'b';
  UDR0 = 'c';
  say(UCSR0A);
  _delay_ms(1);
  say(UCSR0A);
  UCSR0B |= _BV(TXCIE0);
  sei();
  _delay_us(20);
  say(entries);
  say(UCSR0A);
}

BEHAVIOUR(sleep_while_sending) {
  start_usart(6);
  UDR0 = 'a';
  set_sleep_mode(argument * _BV(SM0));
  sleep_mode();
}

BEHAVIOUR(twi_times) {
  TWBR = 12;
  TWSR = argument;
  TWCR = _BV(TWEN) | _BV(TWINT) | _BV(TWSTA);
  while (!(TWCR & _BV(TWINT))) {}
  say(TWSR & 0xF8);
  TWDR = 0x11 << 1;
  START_STOPWATCH(BY_1);
  TWCR = _BV(TWEN) | _BV(TWINT);
  TWDR = 0;
  while (!(TWCR & _BV(TWINT))) {}
  say(TCNT1);
  say(TWSR & 0xF8);
  say(TWCR & _BV(TWWC));
}

BEHAVIOUR(buses_powered_down) {
  start_spi(0);
  start_usart(6);
  PRR = argument;
  SPDR = UDR0 = 0;
  TWCR = _BV(TWEN) | _BV(TWINT) | _BV(TWSTA);
  _delay_ms(1);
  PRR = 0;
  say(SPSR >> SPIF);
  say(UCSR0A >> TXC0 & 1);
  say(TWCR >> TWINT);
}
#endif
