// Self-programming, and reading the fuses and the signature: SPM or LPM, just after a command to SPMCSR.
#include "internal.h"

// SPMCSR's commands. Every chip has them in these bits, under various names.
enum { FILL = 0x01, ERASE = 0x03, WRITE = 0x05, FUSES = 0x09, FINISH = 0x11, SIGNATURE = 0x21, COMMAND_BITS = 0x3F };
enum { SECTION_BUSY = 0x40, COMMAND_CYCLES = 4, PROGRAMMING_US = 4500, ERASED = 0xFF };
enum { LPM = 0x95C8, LPM_TO_REGISTER = 0x9004, LPM_MASK = 0xFE0E, LPM_CYCLES = 3 };

static uint16_t z_pointer(const avr_t *avr) { return avr->data[R_ZL] | avr->data[R_ZH] << 8; }

static void set_command(Peripherals *p, uint8_t command) {
  uint8_t *control = p->avr->data + p->flash.control;
  *control = (*control & ~COMMAND_BITS) | command;
  request_interrupt(p, p->flash.vector, !command);
}

static uint8_t command_of(const Peripherals *p) { return p->avr->data[p->flash.control] & COMMAND_BITS; }

// If LPM comes next, run it here, since simavr would read the flash.
static bool load_special_byte(Peripherals *p) {
  avr_t *avr = p->avr;
  uint16_t opcode = flash_word(avr, avr->pc), z = z_pointer(avr);
  if (opcode != LPM && (opcode & LPM_MASK) != LPM_TO_REGISTER) return false;
  int value = command_of(p) == FUSES ? fact(p, "fuses.%d", z & 3) : fact(p, "signature.%d", z);
  if (value == ABSENT) on_not_modelled(p, "the factory's own bytes in the signature row");
  avr->data[opcode == LPM ? 0 : opcode >> 4 & 31] = value;
  if (opcode != LPM && opcode & 1) {
    avr->data[R_ZL] = z + 1;
    avr->data[R_ZH] = (z + 1) >> 8;
  }
  avr->pc += 2;
  avr->cycle += LPM_CYCLES << p->clock_shift;
  return true;
}

// Runs between instructions until the command is used or lapses, and again when programming ends.
static avr_cycle_count_t follow_command(avr_t *avr, avr_cycle_count_t when, void *param) {
  Peripherals *p = param;
  bool open = avr->cycle < p->flash.lapses && !p->flash.busy;
  bool reads = command_of(p) == FUSES || command_of(p) == SIGNATURE;
  if (open && !(reads && load_special_byte(p))) return avr->cycle + 1;
  p->flash.busy = false;
  set_command(p, 0);
  return 0;
}

void flash_written(Peripherals *p, int address, uint8_t value) {
  uint8_t command = value & COMMAND_BITS;
  bool known = command == FILL || command == ERASE || command == WRITE || command == FUSES || command == FINISH ||
               command == SIGNATURE;
  if (!known || p->flash.busy || eeprom_busy(p)) return;
  set_command(p, command);
  uint64_t cycles = access_cycle(p->avr) - p->avr->cycle + 1 + COMMAND_CYCLES;
  p->flash.lapses = p->avr->cycle + (cycles << p->clock_shift);
  avr_cycle_timer_register(p->avr, 1, follow_command, p);
}

// Writing can only clear bits. The CPU runs on meanwhile, unless the page is in its own section.
static void program_page(Peripherals *p, uint32_t page, bool erase) {
  SelfProgramming *flash = &p->flash;
  avr_t *avr = p->avr;
  if (erase) {
    memset(avr->flash + page, ERASED, flash->page_bytes);
  } else {
    for (int i = 0; i < flash->page_bytes; i++) avr->flash[page + i] &= flash->page[i];
    memset(flash->page, ERASED, sizeof flash->page);
  }
  on_flash_written(p, page, flash->page_bytes);
  flash->busy = true;
  avr_cycle_timer_register(avr, cycles_in(p, PROGRAMMING_US), follow_command, p);
  if (page < flash->boot_section) avr->data[flash->control] |= SECTION_BUSY;
  else avr->cycle += cycles_in(p, PROGRAMMING_US);
}

// Outside the boot section, SPM does nothing.
void store_program_memory(Peripherals *p) {
  SelfProgramming *flash = &p->flash;
  avr_t *avr = p->avr;
  if (avr->pc < flash->boot_section || flash->busy) return;
  uint32_t address = (z_pointer(avr) | (avr->rampz ? avr->data[avr->rampz] << 16 : 0)) & avr->flashend;
  uint32_t offset = address % flash->page_bytes;
  switch (command_of(p)) {
    case ERASE:
    case WRITE:
      program_page(p, address - offset, command_of(p) == ERASE);
      return;
    case FILL:
      memcpy(flash->page + (offset & ~1), avr->data, 2);  // from r0 and r1
      avr->data[flash->control] &= ~SECTION_BUSY;
      break;
    case FINISH:
      memset(flash->page, ERASED, sizeof flash->page);
      avr->data[flash->control] &= ~SECTION_BUSY;
      break;
    case FUSES:
      on_not_modelled(p, "setting the lock bits");
      break;
  }
  set_command(p, 0);
}

void reset_flash(Peripherals *p) {
  p->flash.busy = false;
  memset(p->flash.page, ERASED, sizeof p->flash.page);
  set_command(p, 0);
}

void attach_flash(Peripherals *p) {
  SelfProgramming *flash = &p->flash;
  flash->control = find_register(p, UNIT_FLASH, "SPMCSR");
  flash->vector = fact(p, "SPM_READY_vect");
  flash->page_bytes = fact(p, "page_bytes");
  flash->boot_section = fact(p, "boot_section");
  p->registers[flash->control].writable &= ~(COMMAND_BITS | SECTION_BUSY);
}
