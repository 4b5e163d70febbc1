// The ATmega328P's serial port, reboot and free RAM. Registers are from its datasheet, "USART0" and "Watchdog Timer".
#pragma once

#include <avr/wdt.h>

#include "Calls.h"
#include "Crc.h"

#define RIGLINK_SURVIVES_REBOOT __attribute__((section(".noinit")))

extern char __heap_start;
extern char *__brkval __attribute__((weak));  // the heap's end; absent if nothing calls malloc()

namespace rigLink {
namespace port {

// The port is polled. It needs no buffer, because the rig sends a request only when the board is waiting for one.
inline void begin() {
  UCSR0A = _BV(U2X0);
  UBRR0 = (F_CPU / 4 / 115200 - 1) / 2;
  UCSR0C = _BV(UCSZ01) | _BV(UCSZ00);
  UCSR0B = _BV(RXEN0) | _BV(TXEN0);
}
inline void resume() {}
inline bool available() { return UCSR0A & _BV(RXC0); }
inline uint8_t read() { return UDR0; }
inline void idle() {}
inline void write(uint8_t byte) {
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = byte;
}

inline uint32_t checksum(const uint8_t *bytes, size_t count) { return crc::of(bytes, count); }

inline bool watchdogIsOn() { return WDTCSR & _BV(WDE); }

inline void reboot() {
  cli();
  wdt_enable(WDTO_15MS);
  for (;;) {}
}

// The watchdog stays on after it has reset the chip. Without a bootloader to stop it, this must, before main().
__attribute__((naked, used, section(".init3"))) static void stopWatchdog() {
  MCUSR = 0;
  wdt_disable();
}

// Unused RAM is filled with a marker. What is left of it above the heap is the room that the stack has never needed.
const char UNTOUCHED = 0x5A;
inline char *heapEnd() { return &__brkval && __brkval ? __brkval : &__heap_start; }
inline void markFreeRam() {
  for (char *at = heapEnd(); at < (char *)SP; at++) *at = UNTOUCHED;
}
inline int32_t leastFreeRam() {
  char *at = heapEnd();
  while (at < (char *)SP && *at == UNTOUCHED) at++;
  return at - heapEnd();
}

}  // namespace port

Console console;
size_t Console::write(uint8_t byte) {
  port::write(byte);
  return 1;
}

}  // namespace rigLink
