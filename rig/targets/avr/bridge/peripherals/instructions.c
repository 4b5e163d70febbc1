// The instructions that simavr gets wrong.
#include "internal.h"

static bool is_in_or_out(uint16_t opcode) { return (opcode & 0xF000) == 0xB000; }
static bool is_sbi_or_cbi(uint16_t opcode) { return (opcode & 0xFD00) == 0x9800; }

// CPSE; SBIC and SBIS; SBRC and SBRS.
static bool is_skip(uint16_t opcode) {
  return (opcode & 0xFC00) == 0x1000 || (opcode & 0xFD00) == 0x9900 || (opcode & 0xFC08) == 0xFC00;
}

// Before 1.8, simavr takes ADIW and SBIW for JMP or CALL if their constant ends in 12 to 15, and skips two words.
static bool looks_long(uint16_t opcode) { return (opcode & 0xFE0C) == 0x960C; }

// MUL; MULS, MULSU and the FMULs.
static bool is_multiply(uint16_t opcode) { return (opcode & 0xFC00) == 0x9C00 || (opcode & 0xFE00) == 0x0200; }

uint64_t access_cycle(const avr_t *avr) { return avr->cycle + !is_in_or_out(flash_word(avr, avr->pc)); }

// simavr reads the whole register and writes it back, which would clear every flag in it, or toggle every high pin.
uint8_t bits_written(const avr_t *avr) {
  uint16_t opcode = flash_word(avr, avr->pc);
  return is_sbi_or_cbi(opcode) ? mask_of(opcode) : 0xFF;
}

bool needs_mending(const Peripherals *p, uint32_t pc) {
  const avr_t *avr = p->avr;
  uint16_t opcode = flash_word(avr, pc);
  if (is_multiply(opcode)) return !p->multiplies;
  return is_skip(opcode) && pc + 2 < avr->flashend && looks_long(flash_word(avr, pc + 2));
}

avr_flashaddr_t run_mended(Peripherals *p) {
  avr_t *avr = p->avr;
  avr_flashaddr_t pc = avr->pc;
  if (is_multiply(flash_word(avr, pc))) on_not_modelled(p, "a multiply instruction on a chip that has none");
  avr_flashaddr_t next = avr_run_one(avr);
  if (next != pc + 6) return next;
  avr->cycle--;
  return pc + 4;
}
