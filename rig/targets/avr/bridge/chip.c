// Making, resetting and copying the chip.
#include <stdlib.h>

#include <simavr/sim_core_config.h>

#include "bridge.h"

enum { LPM_REACH = 0x10000, SLACK = 0x100, LONGEST_INSTRUCTION = 4 };
enum { ARGUMENTS_BEFORE_ADDRESS = 3 };  // in simavr's message: the program counter, the stack pointer and the opcode

// simavr tells of these faults only in its log.
static void on_message(avr_t *avr, const int level, const char *format, va_list arguments) {
  if (!avr || level > LOG_WARNING) return;
  Chip *chip = avr->custom.data;
  if (strstr(format, "Invalid Opcode")) stop_before(chip, BAD_OPCODE);
  if (strstr(format, " read address")) chip->shared.stray_read = avr->pc;
  if (strstr(format, " write address")) {
    for (int i = 0; i < ARGUMENTS_BEFORE_ADDRESS; i++) va_arg(arguments, int);
    stray_write(chip, va_arg(arguments, int));
  }
}

void on_write(Chip *chip, int address, avr_io_write_t handler) {
  chip->avr->io[AVR_DATA_TO_IO(address)].w.c = handler;
  chip->avr->io[AVR_DATA_TO_IO(address)].w.param = chip;
}

void on_read(Chip *chip, int address, avr_io_read_t handler) {
  chip->avr->io[AVR_DATA_TO_IO(address)].r.c = handler;
  chip->avr->io[AVR_DATA_TO_IO(address)].r.param = chip;
}

// LPM ignores the bits of an address that the chip has no flash for.
void mirror_flash(Chip *chip) {
  uint32_t size = chip->spec.flash_bytes;
  for (uint32_t at = size; at < LPM_REACH; at += size) memcpy(chip->avr->flash + at, chip->avr->flash, size);
}

static void mark_words(Chip *chip, uint32_t start, uint32_t end) {
  for (uint32_t pc = start; pc < end; pc += 2) {
    chip->shared.marks[pc / 2] = marks_of(opcode_at(chip->avr, pc), pc ? opcode_at(chip->avr, pc - 2) : 0);
    if (needs_mending(&chip->peripherals, pc)) chip->shared.marks[pc / 2] |= MENDED;
  }
  chip->shared.marks[0] |= OUTSIDE;
  mirror_flash(chip);
}

// Call when flash has been filled, and then add Python's marks.
void chip_mark(Chip *chip) {
  mark_words(chip, 0, chip->spec.flash_bytes);
  forget_blocks(chip);
}

void on_flash_written(Peripherals *p, uint32_t address, int length) {
  Chip *chip = chip_of(p);
  mark_words(chip, address, address + length);
  uint32_t first = address < LONGEST_INSTRUCTION ? 0 : address - LONGEST_INSTRUCTION;  // which may reach or skip into it
  for (uint32_t pc = first; pc < address + length; pc += 2) chip->shared.marks[pc / 2] |= REWRITTEN;
  review_blocks(chip);
}

void on_unsteady_read(Peripherals *p) { chip_of(p)->seen.store = true; }

void on_watchdog_reset(Peripherals *p) {
  chip_of(p)->by_watchdog = true;
  stop_soon(chip_of(p), WATCHDOG);
}

void on_not_modelled(Peripherals *p, const char *what) {
  chip_of(p)->shared.not_modelled = what;
  stop_soon(chip_of(p), NOT_MODELLED);
}

// The memories survive. With no bootloader, the chip is left as Arduino's leave it.
void chip_reset(Chip *chip, bool power_on) {
  avr_t *avr = chip->avr;
  Shared *shared = &chip->shared;
  ResetCause cause = power_on ? POWER_ON_RESET : chip->by_watchdog ? WATCHDOG_RESET : EXTERNAL_RESET;
  if (power_on) chip->incoming_head = chip->incoming_tail;
  shared->last_traffic = 0;
  avr->reset_pc = shared->came_from = shared->boot;
  avr_reset(avr);
  avr->cycle = shared->cycle;  // which Python may have put back to 0, and simavr 1.8 always does
  reset_peripherals(&chip->peripherals, cause, chip->spec.has_bootloader && !shared->boot);
  chip->by_watchdog = false;
  memset(&chip->delay, 0, sizeof chip->delay);
  shared->life = (Life){.last_sign = avr->cycle};
  shared->least_free = avr->ramend + 1 - chip->spec.ram_start;
  shared->stack_switched = false;
  set_heap_end(chip, 0);
  chip->spi.due = NOT_DUE;
  chip->spi.flags_read = 0;
  reset_twi(chip);
  reset_usarts(chip);
  reset_usb(chip);
  reset_pins(chip);
  reset_ticks(chip);
  start_stalls(chip);
}

Chip *chip_new(const Spec *spec) {
  avr_global_logger_set(on_message);
  Chip *chip = calloc(1, sizeof *chip);
  avr_t *avr = chip->avr = avr_make_mcu_by_name(spec->name);
  chip->spec = *spec;
  avr->custom.data = chip;
  avr_init(avr);
  avr->frequency = spec->hz;
  avr->vcc = spec->millivolts;
  free(avr->flash);
  avr->flash = calloc(1, (spec->flash_bytes > LPM_REACH ? spec->flash_bytes : LPM_REACH) + SLACK);
  free(avr->data);
  avr->data = (uint8_t *)&chip->translation.core.memory;
  attach_peripherals(&chip->peripherals, avr, spec->facts);
  attach_pins(chip);
  attach_twi(chip);
  attach_spi(chip);
  attach_usi(chip);
  attach_usarts(chip);
  attach_usb(chip);
  forget_blocks(chip);
  return chip;
}

void chip_free(Chip *chip) {
  chip->avr->data = NULL;  // it is not simavr's to free
  avr_terminate(chip->avr);
  free(chip->avr);
  free(chip);
}

typedef struct {
  void *start;
  size_t size;
} Region;

enum { FLASH_REGION = 3, REGIONS = 6 };

// The last two are the serial bytes that are on their way, which may wrap round. The first says where those are.
static Region region(Chip *chip, int index) {
  avr_t *avr = chip->avr;
  int head = chip->incoming_head, tail = chip->incoming_tail;
  Region regions[REGIONS] = {
      {chip, offsetof(Chip, shared.log)},
      {avr, sizeof *avr},
      {avr->data, avr->ramend + 1},
      {avr->flash, chip->spec.flash_bytes},
      {chip->incoming + head, (tail < head ? SERIAL_BYTES : tail) - head},
      {chip->incoming, tail < head ? tail : 0},
  };
  return regions[index];
}

size_t chip_snapshot_bytes(Chip *chip) {
  size_t size = 0;
  for (int i = 0; i < REGIONS; i++) size += region(chip, i).size;
  return size;
}

void chip_save(Chip *chip, uint8_t *snapshot) {
  for (int i = 0; i < REGIONS; i++) {
    memcpy(snapshot, region(chip, i).start, region(chip, i).size);
    snapshot += region(chip, i).size;
  }
}

// Flash has seldom changed, but where it has, the marks and the translation are those of other code.
static void restore_flash(Chip *chip, const uint8_t *flash) {
  int page = chip->peripherals.flash.page_bytes;
  for (uint32_t at = 0; at < chip->spec.flash_bytes; at += page) {
    if (!memcmp(chip->avr->flash + at, flash + at, page)) continue;
    memcpy(chip->avr->flash + at, flash + at, page);
    on_flash_written(&chip->peripherals, at, page);
  }
}

// A snapshot fits only the chip that it was taken of.
void chip_restore(Chip *chip, const uint8_t *snapshot) {
  for (int i = 0; i < REGIONS; i++) {
    if (i == FLASH_REGION) restore_flash(chip, snapshot);
    else memcpy(region(chip, i).start, snapshot, region(chip, i).size);
    snapshot += region(chip, i).size;
  }
}

const char *chip_version(void) { return CONFIG_SIMAVR_VERSION; }
Shared *chip_shared(Chip *chip) { return &chip->shared; }
uint8_t *chip_flash(Chip *chip) { return chip->avr->flash; }
uint8_t *chip_data(Chip *chip) { return chip->avr->data; }
uint8_t *chip_eeprom(Chip *chip) { return chip->peripherals.eeprom.bytes; }
uint32_t chip_eeprom_writes(Chip *chip) { return chip->peripherals.eeprom.writes; }
