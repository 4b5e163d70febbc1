// Skips the time in which the firmware only waits. The clock moves on, and every timer and interrupt still happens.
#include "bridge.h"

enum { MOST_PATIENCE = 64 };

unsigned marks_of(uint16_t op) {
  if (op == 0xFFFF) return OUTSIDE;  // erased
  if (op == 0x94F8) return MASKS_INTERRUPTS;  // CLI
  if ((op & 0xFE0F) == 0x920F || (op & 0xFE0F) == 0xBE0F) return 0;  // PUSH, OUT SREG
  if ((op & 0xD200) == 0x8200 || (op & 0xFE00) == 0x9200) return STORES;  // STD; ST and STS
  if ((op & 0xF800) == 0xB800 || (op & 0xFD00) == 0x9800) return STORES;  // OUT; CBI and SBI
  if (op == 0x9518 || op == 0x9588 || op == 0x95A8 || op == 0x95E8) return STORES;  // RETI, SLEEP, WDR, SPM
  if ((op & 0xF800) == 0xC800 || (op & 0xFA00) == 0xF200) return LOOPS;  // RJMP and branches, backwards
  return 0;
}

static uint64_t until_next_event(const avr_t *avr) {
  uint64_t when = avr->cycle_timers.timer->when;
  return when > avr->cycle ? when - avr->cycle : 0;
}

static uint64_t skip(Chip *chip, uint64_t most) {
  uint64_t cycles = until_next_event(chip->avr);
  if (cycles > most) cycles = most;
  chip->avr->cycle += cycles;
  chip->shared.skipped += cycles;
  chip->shared.waited += cycles;
  return cycles;
}

// Skip towards this cycle, as far as the next event. False once it has come.
bool stand_until(Chip *chip, uint64_t cycle) {
  const avr_t *avr = chip->avr;
  if (avr->cycle >= cycle) return false;
  return skip(chip, avr->interrupt_state ? 1 : cycle - avr->cycle), true;
}

// Idling counts as a wait once there is a millisecond of it, unless it is for a peripheral. A loop that masks
// interrupts is reading millis(), so it waits for the clock even while a print drains.
static void idle(Chip *chip, bool on_clock) {
  bool busy = chip->twi.busy || chip->spi.busy || adc_busy(&chip->peripherals) ||
              (!on_clock && (usart_sending(chip) || eeprom_busy(&chip->peripherals)));
  uint64_t cycles = skip(chip, UINT64_MAX);
  if (busy) chip->shared.waited -= cycles;
  else if ((chip->tick.idle += cycles) >= millisecond(chip)) note_wait(chip);
}

// A loop that stores nothing, and comes round with the same registers, will do so until the next event. The place
// to compare moves on ever more rarely (Brent's method), so that loops with loops in them are found too.
bool skip_spin(Chip *chip) {
  avr_t *avr = chip->avr;
  __auto_type spin = &chip->spin;
  if (chip->seen & STORES) {
    spin->patience = 1;
  } else if (spin->pc == avr->pc && !avr->interrupt_state && !memcmp(spin->registers, avr->data, 32) &&
             !memcmp(spin->sreg, avr->sreg, 8) && spin->sp == stack_pointer(avr)) {
    idle(chip, chip->seen & MASKS_INTERRUPTS);
    return true;
  } else if (spin->age++ < spin->patience) {
    return false;
  } else if (spin->patience < MOST_PATIENCE) {
    spin->patience *= 2;
  }
  spin->pc = avr->pc, spin->sp = stack_pointer(avr), spin->age = 1;
  memcpy(spin->registers, avr->data, 32), memcpy(spin->sreg, avr->sreg, 8);
  chip->seen = 0;
  return false;
}

// Arduino's delay() is about to compare the microseconds gone with 1000. Stand here until they will have.
bool skip_delay(Chip *chip) {
  avr_t *avr = chip->avr;
  __auto_type delay = &chip->delay;
  if (delay->pc != avr->pc || delay->sp != stack_pointer(avr)) {
    uint16_t op = opcode_at(avr, avr->pc);
    if ((op & 0x9F0F) != 0x1E08) return false;  // CPI or SUBI, with the low byte of 1000
    const uint8_t *gone = avr->data + 16 + (op >> 4 & 15);
    int left = 1000 - (gone[0] | gone[1] << 8);
    bool wide = (opcode_at(avr, avr->pc + 4) & 0xFC00) == 0x0400;  // CPC: older cores compare 16 bits
    if (left <= 8 || (wide && (gone[2] || gone[3]))) return false;
    delay->pc = avr->pc, delay->sp = stack_pointer(avr), delay->until = avr->cycle + (left - 4) * millisecond(chip) / 1000;
  }
  if (stand_until(chip, delay->until)) return true;
  return delay->pc = 0, false;
}

// The loops of _delay_ms() and delayMicroseconds(): SBIW and BRNE, or SUBI, SBCI, SBCI and BRNE.
void skip_count(Chip *chip) {
  avr_t *avr = chip->avr;
  uint16_t op = opcode_at(avr, avr->pc);
  int width = op >> 12 == 9 ? 2 : 3, period = width + 2;
  bool known = width == 2 ? opcode_at(avr, avr->pc + 2) == 0xF7F1 && op >> 8 == 0x97 : opcode_at(avr, avr->pc + 6) == 0xF7E1;
  if (!known) return;
  uint8_t *digits[3];
  uint32_t count = 0;
  for (int i = 0; i < width; i++) {
    digits[i] = avr->data + (width == 2 ? 24 + (op >> 3 & 6) + i : 16 + (opcode_at(avr, avr->pc + 2 * i) >> 4 & 15));
    count |= *digits[i] << 8 * i;
  }
  if (count < 2 || avr->interrupt_state) return;
  uint64_t rounds = until_next_event(avr) / period;
  if (rounds > count - 1) rounds = count - 1;
  skip(chip, rounds * period);
  for (int i = 0; i < width; i++) *digits[i] = (count - rounds) >> 8 * i;
  chip->seen |= STORES;
}

void skip_sleep(Chip *chip) {
  if (still_asleep(&chip->peripherals)) idle(chip, true);
}
