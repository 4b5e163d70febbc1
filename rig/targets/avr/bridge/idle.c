// Skips the time in which the firmware only waits. The clock moves on, and every timer and interrupt still happens.
#include "bridge.h"
#include "opcodes.h"

enum {
  MOST_PATIENCE = 64,  // backward jumps in one turn of a loop that is still found to spin
  US_PER_MS = 1000,
  MICROS_STEP = 64,  // cycles for which micros() stays the same: timer 0's prescaler, in Arduino's wiring.c
};

static unsigned idling_marks(uint16_t op) {
  if (op == ERASED) return OUTSIDE;
  if (op == OP_CLI) return MASKS_INTERRUPTS;
  if (is_push(op) || is_out_sreg(op)) return 0;  // a loop that spins may call a function, or read millis()
  if (is_std(op) || is_st_sts_or_push(op) || is_out(op) || is_cbi_or_sbi(op)) return STORES;
  if (op == OP_RETI || op == OP_SLEEP || op == OP_WDR || op == OP_SPM) return STORES;
  if (is_rjmp_back(op) || is_branch_back(op)) return LOOPS;
  return 0;
}

// `before` is the word before it in flash.
unsigned marks_of(uint16_t op, uint16_t before) {
  unsigned marks = idling_marks(op);
  if (is_branch(op) && is_dec(before)) marks &= ~LOOPS;  // it counts, as shifts and divisions do, so it cannot spin
  if (is_std(op) || is_st(op)) return marks | STORES_BY_POINTER;
  if (is_branch(op) || is_cpse(op) || is_bit_skip(op)) return marks | FLOWS | FORKS;
  if (is_jmp_or_rjmp(op) || is_ijmp_or_eijmp(op) || is_ret_or_reti(op)) return marks | FLOWS;
  if (is_call(op) || is_rcall(op) || is_icall_or_eicall(op)) return marks | FLOWS;
  return marks;
}

static uint64_t until_next_event(const Chip *chip) {
  uint64_t when = next_event(chip), now = chip->avr->cycle;
  return when > now ? when - now : 0;
}

// Move the clock on by this much, or to the next event if that is sooner. Returns how far it went.
static uint64_t skip(Chip *chip, uint64_t most) {
  uint64_t cycles = until_next_event(chip);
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
  skip(chip, avr->interrupt_state ? 1 : cycle - avr->cycle);
  return true;
}

// Idling counts as a wait once there is a millisecond of it, unless it is for a peripheral. A loop that masks
// interrupts is reading millis(), so it waits for the clock even while a print drains.
static void idle(Chip *chip, bool on_clock) {
  bool busy = chip->twi.busy || spi_busy(chip) || adc_busy(&chip->peripherals) ||
              (!on_clock && (usart_sending(chip) || eeprom_busy(&chip->peripherals)));
  uint64_t cycles = skip(chip, UINT64_MAX);
  if (busy) {
    chip->shared.waited -= cycles;
    return;
  }
  chip->tick.idle += cycles;
  if (chip->tick.idle >= millisecond(chip)) note_wait(chip);
}

static bool is_as_before(const Chip *chip) {
  const avr_t *avr = chip->avr;
  const Spin *spin = &chip->spin;
  return spin->pc == avr->pc && !memcmp(spin->registers, avr->data, sizeof spin->registers) &&
         !memcmp(spin->sreg, avr->sreg, sizeof spin->sreg) && spin->sp == stack_pointer(avr) &&
         !memcmp(spin->stack, avr->data + spin->sp + 1, sizeof spin->stack) && spin->spi_busy == spi_busy(chip);
}

// A loop that stores nothing, and comes round with the same registers, will do so until the next event. The place
// to compare moves on ever more rarely (Brent's method), so that loops with loops in them are found too.
// Call before a backward jump, unless has_stored(). If it says yes, it has changed nothing, and may be asked again.
bool is_spinning(Chip *chip) {
  const avr_t *avr = chip->avr;
  Spin *spin = &chip->spin;
  if (spi_ends_soon(chip, avr->cycle)) return false;
  if (chip->seen.fresh) {
    spin->patience = 1;
  } else if (is_as_before(chip) && !avr->interrupt_state) {
    return true;
  } else if (spin->age++ < spin->patience) {
    return false;
  } else if (spin->patience < MOST_PATIENCE) {
    spin->patience *= 2;
  }
  spin->pc = avr->pc;
  spin->sp = stack_pointer(avr);
  spin->age = 1;
  spin->spi_busy = spi_busy(chip);
  memcpy(spin->registers, avr->data, sizeof spin->registers);
  memcpy(spin->sreg, avr->sreg, sizeof spin->sreg);
  memcpy(spin->stack, avr->data + spin->sp + 1, sizeof spin->stack);
  chip->seen = (struct Seen){0};
  return false;
}

bool skip_spin(Chip *chip) {
  if (has_stored(&chip->seen) || !is_spinning(chip)) return false;
  idle(chip, chip->seen.masking);
  return true;
}

static const Counter *counter_here(const Chip *chip) { return &chip->shared.counters[chip->avr->pc / 2]; }

static uint32_t read_counter(const Counter *counter, const avr_t *avr) {
  uint32_t value = 0;
  for (int i = 0; i < counter->width; i++) value |= (uint32_t)avr->data[counter->registers[i]] << 8 * i;
  return value;
}

// Arduino's delay() is about to compare the microseconds gone with 1000. Stand here until they all but have, so that
// its next reading of micros() is the one that would have ended the millisecond.
bool skip_delay(Chip *chip) {
  const avr_t *avr = chip->avr;
  Delay *delay = &chip->delay;
  if (delay->pc != avr->pc || delay->sp != stack_pointer(avr)) {
    uint32_t gone = read_counter(counter_here(chip), avr);
    uint64_t left = gone < US_PER_MS ? (US_PER_MS - gone) * millisecond(chip) / US_PER_MS : 0;
    if (left <= 2 * MICROS_STEP) return false;
    *delay = (Delay){.pc = avr->pc, .sp = stack_pointer(avr), .until = avr->cycle + left - MICROS_STEP};
  }
  if (stand_until(chip, delay->until)) return true;
  delay->pc = 0;
  return false;
}

// A loop that only counts down is at its top. Count off the rounds that come before the next event, but for the last.
void skip_count(Chip *chip) {
  avr_t *avr = chip->avr;
  const Counter *counter = counter_here(chip);
  uint32_t count = read_counter(counter, avr);
  if (count < 2 || avr->interrupt_state) return;
  uint64_t rounds = until_next_event(chip) / counter->period;
  if (rounds > count - 1) rounds = count - 1;
  skip(chip, rounds * counter->period);
  for (int i = 0; i < counter->width; i++) avr->data[counter->registers[i]] = (count - rounds) >> 8 * i;
  chip->seen.store = true;
}

void skip_sleep(Chip *chip) {
  if (still_asleep(&chip->peripherals)) idle(chip, true);
}
