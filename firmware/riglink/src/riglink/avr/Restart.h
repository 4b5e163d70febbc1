// Starts the sketch again without a reset. The only reset that an AVR can give itself is the watchdog's, and the old
// bootloader of many Nanos never ends after that one. So the peripherals get their reset values here, from the
// "Register Summary" of the ATmega328P's and ATmega2560's datasheets, and the C start-up code runs again.
#pragma once

#include <avr/wdt.h>

namespace rigLink {
namespace port {

const uint8_t ALL_FLAGS = 0xFF;  // an interrupt flag is cleared by writing 1 to it

#define RIGLINK_RESET_PORT(letter) \
  DDR##letter = 0; \
  PORT##letter = 0

#define RIGLINK_RESET_TIMER(number) \
  TCCR##number##B = 0; \
  TCCR##number##A = 0; \
  TIMSK##number = 0; \
  TCNT##number = 0; \
  OCR##number##A = 0; \
  OCR##number##B = 0; \
  TIFR##number = ALL_FLAGS

#define RIGLINK_RESET_USART(number) \
  UCSR##number##B = 0; \
  UCSR##number##A = _BV(TXC##number)

inline void resetWhatAllChipsHave() {
  RIGLINK_RESET_PORT(B);
  RIGLINK_RESET_PORT(C);
  RIGLINK_RESET_PORT(D);
  RIGLINK_RESET_TIMER(0);
  RIGLINK_RESET_TIMER(1);
  RIGLINK_RESET_TIMER(2);
  RIGLINK_RESET_USART(0);
  SPCR = 0;
  SPSR = 0;
  TWCR = _BV(TWINT);
  ADCSRA = _BV(ADIF);
  ADCSRB = 0;
  ADMUX = 0;
  DIDR0 = 0;
  ACSR = _BV(ACI);
  EECR = 0;
  SMCR = 0;
  EIMSK = 0;
  EICRA = 0;
  EIFR = ALL_FLAGS;
  PCICR = 0;
  PCMSK0 = 0;
  PCMSK1 = 0;
  PCMSK2 = 0;
  PCIFR = ALL_FLAGS;
}

inline void resetWhatAMegaAdds() {
#ifdef PORTL
  RIGLINK_RESET_PORT(A);
  RIGLINK_RESET_PORT(E);
  RIGLINK_RESET_PORT(F);
  RIGLINK_RESET_PORT(G);
  RIGLINK_RESET_PORT(H);
  RIGLINK_RESET_PORT(J);
  RIGLINK_RESET_PORT(K);
  RIGLINK_RESET_PORT(L);
  RIGLINK_RESET_TIMER(3);
  RIGLINK_RESET_TIMER(4);
  RIGLINK_RESET_TIMER(5);
  RIGLINK_RESET_USART(1);
  RIGLINK_RESET_USART(2);
  RIGLINK_RESET_USART(3);
  EICRB = 0;
  DIDR2 = 0;
#endif
}

// A peripheral whose clock is stopped cannot be written to.
inline void startAllClocks() {
#ifdef PRR0
  PRR0 = 0;
#endif
#ifdef PRR1
  PRR1 = 0;
#endif
#ifdef PRR
  PRR = 0;
#endif
}

__attribute__((noreturn, noinline)) inline void reboot() {
  const uint8_t TWO_BYTES_US = 180;  // what the USART may still hold
  delayMicroseconds(TWO_BYTES_US);
  cli();
  wdt_disable();
  loop_until_bit_is_clear(EECR, EEPE);
  startAllClocks();
  resetWhatAllChipsHave();
  resetWhatAMegaAdds();
  asm volatile("jmp __init");
  __builtin_unreachable();
}

// A sketch's own watchdog stays on after it has reset the chip. Without a bootloader to stop it, this must.
__attribute__((naked, used, section(".init3"))) static void stopWatchdog() {
  MCUSR = 0;
  wdt_disable();
}

}  // namespace port
}  // namespace rigLink
