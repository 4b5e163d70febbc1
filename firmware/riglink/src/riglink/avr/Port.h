// The serial port, pins and memories of the ATmega328P and ATmega2560. Registers are from their datasheets.
#pragma once

#include "../Calls.h"
#include "../Core.h"
#include "../Crc.h"
#include "../Protocol.h"
#include "Restart.h"

#define RIGLINK_SURVIVES_REBOOT __attribute__((section(".noinit")))

extern char __heap_start, __data_load_end;
extern char *__brkval __attribute__((weak));  // the heap's end; absent if nothing calls malloc()

namespace rigLink {
namespace port {

const bool HAS_SPARE_RAM = false;

// The port is polled. It needs no buffer, because the rig sends a request only when the board is waiting for one.
inline void begin() {
  UCSR0A = _BV(U2X0);
  UBRR0 = (F_CPU / 4 / LINK_BAUD - 1) / 2;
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
inline void endFrame() {}

inline uint32_t addToChecksum(uint32_t sum, const uint8_t *bytes, size_t count) {
  return ~crc::add(~sum, bytes, count);
}

inline bool watchdogIsOn() { return WDTCSR & _BV(WDE); }

// False in an interrupt handler, where nothing may wait.
inline bool mayWait() { return SREG & _BV(SREG_I); }

// Times spans of under a millisecond at almost no cost, by the timer behind millis().
typedef uint8_t Count;
const uint8_t US_PER_COUNT = 64 / clockCyclesPerMicrosecond();
inline Count count() { return TCNT0; }

// A pin, looked up once. A port's direction register lies just below its output register.
class Pin {
 public:
  void choose(uint8_t pin) {
    const bool exists = pin < NUM_DIGITAL_PINS;
    output = exists ? portOutputRegister(digitalPinToPort(pin)) : &PORTB;
    mask = exists ? digitalPinToBitMask(pin) : 0;
  }
  bool isOutput() const { return output[-1] & mask; }
  bool isDrivenLow() const { return output[-1] & ~*output & mask; }
  bool isPulledTo(uint8_t level) const { return level == HIGH && (*output & mask); }

 private:
  volatile uint8_t *output;
  uint8_t mask;
};

// The size of the program in flash, and its CRC-32.
inline void identify(void (*put)(const void *bytes, size_t count)) {
  const uint32_t size = pgm_get_far_address(__data_load_end);
  uint32_t sum = crc::FIRST_SUM;
  for (uint32_t at = 0; at < size; at++) {
#ifdef RAMPZ
    const uint8_t byte = pgm_read_byte_far(at);
#else
    const uint8_t byte = pgm_read_byte((uint16_t)at);
#endif
    sum = crc::add(sum, &byte, 1);
    wdt_reset();
  }
  sum = ~sum;
  put(&size, sizeof size);
  put(&sum, sizeof sum);
}

// Unused RAM is filled with a marker. What is left of it above the heap is the room that the stack has never needed.
const char UNTOUCHED = 0x5A;
inline char *heapEnd() { return &__brkval && __brkval ? __brkval : &__heap_start; }
inline void markFreeRam() {
  for (char *at = heapEnd(); at < (char *)SP; at++) *at = UNTOUCHED;
}
inline void measureRam(void (*put)(const void *bytes, size_t count)) {
  char *at = heapEnd();
  while (at < (char *)SP && *at == UNTOUCHED) at++;
  const uint16_t sizeAndLeastFree[] = {RAMEND + 1 - RAMSTART, (uint16_t)(at - heapEnd())};
  put(sizeAndLeastFree, sizeof sizeAndLeastFree);
}

}  // namespace port
}  // namespace rigLink
