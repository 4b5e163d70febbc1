// Each behaviour is a function that a test calls by name, on a chip that has just been reset. It gets one argument,
// and answers with say(). The same sources are built for every chip.
#pragma once

#include <avr/interrupt.h>
#include <avr/io.h>
#include <stdbool.h>
#include <util/delay.h>

#ifndef TIMSK0  // the ATtiny85's names
#define TIMSK0 TIMSK
#define TIFR0 TIFR
#define WDTCSR WDTCR
#define PSRSYNC PSR0
#define EE_READY_vect_num EE_RDY_vect_num
#endif
#ifdef PRR0
#define PRR PRR0
#endif
#if FLASHEND == 0x7FFF && !defined(USBCON)
#define UNO
#endif

#define BEHAVIOUR(name) void name(uint16_t argument)
#define NOP() asm volatile("nop" ::: "memory")
#define CYCLES(count) __builtin_avr_delay_cycles(count)

// Every interrupt has the same handler. It counts, and then calls on_interrupt if there is one.
extern volatile uint16_t entries;
extern void (*volatile on_interrupt)(uint8_t vector);

void say(uint16_t value);
void say_vector(uint8_t vector);
void finish(void);

// Timer1 as a stopwatch, in cycles, or in eights of them.
#define START_STOPWATCH(clock) (TCNT1 = 0, TCCR1B = (clock))
enum { BY_1 = 1, BY_8, BY_64, BY_256, BY_1024, ON_FALLING, ON_RISING };
