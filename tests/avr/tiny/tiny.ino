// An ATtiny85 with a panel on I2C, through its USI or on plain pins. The reading of A3 chooses.
#include <avr/io.h>
#include <util/delay.h>

enum Mode { ON_PINS, BY_USI };

const uint8_t DATA = _BV(PB0), BUTTON = _BV(PB1), CLOCK = _BV(PB2);
const uint8_t TWO_WIRE = _BV(USIWM1) | _BV(USICS1) | _BV(USICLK);
uint8_t mode;

void letGo(uint8_t pin, bool high) {
  if (mode == BY_USI) PORTB = high ? PORTB | pin : PORTB & ~pin;
  else DDRB = high ? DDRB & ~pin : DDRB | pin;
}

// Clocks the USI until its counter, which counts edges, overflows.
uint8_t shift(uint8_t bits) {
  USISR = 0xF0 | (16 - 2 * bits);
  while (!(USISR & _BV(USIOIF))) USICR = TWO_WIRE | _BV(USITC);
  const uint8_t seen = USIDR;
  USIDR = 0xFF;
  return seen;
}

// Says whether the byte was acknowledged.
bool write(uint8_t byte) {
  bool line = true;
  if (mode == BY_USI) {
    USIDR = byte;
    shift(8);
    DDRB &= ~DATA;
    line = shift(1) & 1;
    DDRB |= DATA;
  }
  for (int8_t bit = 7; mode == ON_PINS && bit >= -1; bit--) {
    letGo(DATA, bit < 0 || byte >> bit & 1);
    letGo(CLOCK, true);
    line = PINB & DATA;
    letGo(CLOCK, false);
  }
  return !line;
}

bool start(uint8_t address) {
  letGo(DATA, true);
  letGo(CLOCK, true);
  letGo(DATA, false);
  letGo(CLOCK, false);
  letGo(DATA, true);
  return write(address << 1);
}

// The screen is dark but for its first byte, which is this one.
void show(uint8_t byte) {
  if (start(0x3D) || !start(0x3C)) return;
  write(0x40);
  for (int at = 0; at < 1024; at++) write(at ? 0 : byte);
}

int main() {
  ADMUX = 3;
  ADCSRA = _BV(ADEN) | _BV(ADSC) | 6;
  loop_until_bit_is_clear(ADCSRA, ADSC);
  mode = ADC;
  PORTB = BUTTON;
  if (mode == BY_USI) {
    PORTB |= DATA | CLOCK;
    USIDR = 0xFF;
    USICR = TWO_WIRE;
    DDRB = DATA | CLOCK;
  }
  start(0x3C);
  for (uint8_t byte : (const uint8_t[]){0x00, 0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8, 0xAF}) write(byte);
  show(1);
  for (;;) {
    if (!(PINB & BUTTON)) show(2);
    _delay_ms(10);
  }
}
