// Corrections to simavr's timers and EEPROM.
#include <simavr/avr_timer.h>

#include "bridge.h"

enum { TCNT0 = 0x46, TCNT1 = 0x84, TCNT2 = 0xB2, EEMPE = 0x04, EEPROM_WRITE_US = 3400 };

// A loop that reads a counter may end with no event, so it is not skipped.
static uint8_t read_counter(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  chip->seen |= STORES;
  return chip->stock[address].read(avr, address, chip->stock[address].param);
}

static avr_cycle_count_t eeprom_written(avr_t *avr, avr_cycle_count_t when, void *param) {
  avr->data[EECR] &= ~EEPE;
  return 0;
}

// simavr finishes a write at once.
static void write_eecr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  if (avr->data[EECR] & EEMPE && value & EEPE) {
    chip->shared.eeprom_writes++;
    avr_cycle_timer_register_usec(avr, EEPROM_WRITE_US, eeprom_written, chip);
  }
  chip->stock[address].write(avr, address, value, chip->stock[address].param);
  if (avr_cycle_timer_status(avr, eeprom_written, chip)) avr->data[EECR] |= EEPE;
}

void reset_timing(Chip *chip) {
  for (avr_io_t *io = chip->avr->io_port; io; io = io->next) {
    if (strcmp(io->kind, "timer")) continue;
    avr_timer_t *timer = (avr_timer_t *)io;
    timer->tov_cycles = timer->tov_top = 0;  // or it would seem to count on
    // Arduino runs timers 1 and 2 in 8-bit phase-correct PWM, to which simavr gives a period of one count. It is 510;
    // 512 is the nearest that simavr can keep.
    timer->wgm_op[1] = (avr_timer_wgm_t){.kind = avr_timer_wgm_fc_pwm, .size = 9};
  }
}

void attach_timing(Chip *chip) {
  on_read(chip, TCNT0, read_counter), on_read(chip, TCNT1, read_counter), on_read(chip, TCNT2, read_counter);
  on_write(chip, EECR, write_eecr);
}
