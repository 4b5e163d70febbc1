// Calls the behaviour whose address and argument the test has put at the start of the EEPROM.
#include <avr/eeprom.h>

#include "behaviours.h"

// These outlast a reset by the watchdog. The test clears them.
#define KEPT __attribute__((section(".noinit")))
KEPT volatile uint16_t said[64], said_count, finished, entries;
void (*volatile on_interrupt)(uint8_t vector);

void say(uint16_t value) { said[said_count++] = value; }
void say_vector(uint8_t vector) { say(vector); }

void finish(void) {
  finished = true;
  for (;;) {}
}

static void enter(uint8_t vector) {
  entries++;
  if (on_interrupt) on_interrupt(vector);
}

// Each vector saves one register, and puts its number there.
void __vector_any(void) __attribute__((signal, used));
void __vector_any(void) { enter(GPIOR0); }
#define HANDLER(n) \
  ISR(_VECTOR(n), ISR_NAKED) { \
    asm volatile("push r16\n ldi r16, " #n "\n out %0, r16\n pop r16\n %~jmp __vector_any" \
                 ::"I"(_SFR_IO_ADDR(GPIOR0))); \
  }
#define TEN_HANDLERS(tens) \
  HANDLER(tens##0) HANDLER(tens##1) HANDLER(tens##2) HANDLER(tens##3) HANDLER(tens##4) \
  HANDLER(tens##5) HANDLER(tens##6) HANDLER(tens##7) HANDLER(tens##8) HANDLER(tens##9)
HANDLER(1) HANDLER(2) HANDLER(3) HANDLER(4) HANDLER(5) HANDLER(6) HANDLER(7) HANDLER(8) HANDLER(9)
TEN_HANDLERS(1) TEN_HANDLERS(2) TEN_HANDLERS(3) TEN_HANDLERS(4) TEN_HANDLERS(5)

int main(void) {
  void (*behaviour)(uint16_t) = (void (*)(uint16_t))eeprom_read_word((uint16_t *)0);
  behaviour(eeprom_read_word((uint16_t *)2));
  finish();
}
