// The EEPROM, the flash, and instructions.
#include <avr/boot.h>
#include <avr/eeprom.h>
#include <avr/pgmspace.h>

#include "behaviours.h"

#define CELL ((uint8_t *)100)

static void start_write(uint8_t mode, uint8_t value) {
  EECR = mode << EEPM0;
  EEAR = (uint16_t)CELL;
  EEDR = value;
  EECR |= _BV(EEMPE);
  EECR |= _BV(EEPE);
}

// Says the time, in 1,024s of cycles, and what the cell holds.
BEHAVIOUR(eeprom_modes) {
  eeprom_write_byte(CELL, 0x0F);
  eeprom_busy_wait();
  GTCCR = _BV(PSRSYNC);
  TCCR0B = BY_1024;
  start_write(argument, 0x3C);
  eeprom_busy_wait();
  say(TCNT0);
  say(eeprom_read_byte(CELL));
}

BEHAVIOUR(eeprom_needs_its_sequence) {
  EEAR = (uint16_t)CELL;
  EECR |= _BV(EEPE);
  say(EECR);
  EECR |= _BV(EEMPE);
  CYCLES(5);
  EECR |= _BV(EEPE);
  say(EECR);
  say(eeprom_read_byte(CELL));
}

BEHAVIOUR(eeprom_is_deaf_while_busy) {
  start_write(0, 1);
  EEAR = 7;
  say(EEAR);
  start_write(0, 2);
  say(eeprom_read_byte(CELL));
}

static void stop_on_the_third(uint8_t vector) {
  if (entries == 3) EECR = 0;
}

BEHAVIOUR(eeprom_ready) {
  on_interrupt = stop_on_the_third;
  start_write(0, 1);
  EECR |= _BV(EERIE);
  sei();
  _delay_ms(3);
  say(entries);
  _delay_ms(1);
  say(entries);
}

#ifndef SIGRD
#define SIGRD 5
#endif

BEHAVIOUR(signature) {
  for (uint8_t i = 0; i < 3; i++) say(boot_signature_byte_get(2 * i));
}

BEHAVIOUR(serial_number) { say(boot_signature_byte_get(0x0E)); }

#ifdef UNO
BEHAVIOUR(fuses) {
  say(boot_lock_fuse_bits_get(GET_LOW_FUSE_BITS));
  say(boot_lock_fuse_bits_get(GET_HIGH_FUSE_BITS));
  say(pgm_read_word(0) == 0x940C);
}

enum { PAGE = 0x6000 };

static inline __attribute__((always_inline)) void write_page(bool erase, uint16_t word) {
  if (erase) boot_page_erase(PAGE);
  boot_spm_busy_wait();
  boot_page_fill(PAGE + 2, word);
  boot_page_write(PAGE);
  boot_spm_busy_wait();
  boot_rww_enable();
}

BOOTLOADER_SECTION __attribute__((noinline)) static void write_from_boot_section(bool erase, uint16_t word) {
  write_page(erase, word);
}

BEHAVIOUR(self_programming) {
  write_page(true, 0x1234);
  say(pgm_read_word(PAGE + 2));
  write_from_boot_section(true, 0x1234);
  say(pgm_read_word(PAGE + 2));
  write_from_boot_section(false, 0xFF0F);
  say(pgm_read_word(PAGE + 2));
}
#endif

BEHAVIOUR(skip_over_adiw) {
  uint16_t value = 0;
  asm volatile("cpse r1, r1\n adiw %0, 12\n adiw %0, 1\n sbrc r1, 0\n sbiw %0, 15\n adiw %0, 2" : "+w"(value));
  say(value);
}

BEHAVIOUR(sbi_toggles_one_pin) {
  DDRB = PORTB = 0x07;
  asm volatile("sbi %0, 1" ::"I"(_SFR_IO_ADDR(PINB)));
  say(PORTB);
}

BEHAVIOUR(multiply) {
  asm volatile(".word 0x9C00\n clr r1");
  say(1);
}
