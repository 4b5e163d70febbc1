// Watches the room between the heap and the stack, and writes that miss RAM.
#include "bridge.h"
#include "opcodes.h"

enum { OUT_MASK = 0xFE0F, OUT_SPL = 0xBE0D, IN_SPL = 0xB60D };
enum { PROLOGUE_WORDS = 12 };  // from reading the stack pointer to writing it, in a function that makes room
enum { USES_X = 0xC, USES_Y = 0x8, STEP_MASK = 3, STEPS_BACK = 2 };  // in the opcodes of ST and STD
enum { RESULT_REGISTERS = 22, ST_X_PLUS_R0 = 0x920D };
enum { ALWAYS = 0x10000, NEVER = 0 };

static bool is_at(const avr_t *avr, uint32_t pc, uint16_t opcode) { return (opcode_at(avr, pc) & OUT_MASK) == opcode; }

// Whether the stack pointer has just been given a value that was not worked out from its old one, as an RTOS does to
// change tasks. Such a stack may well lie among the globals or in the heap.
static bool has_switched_stacks(const Chip *chip) {
  const avr_t *avr = chip->avr;
  uint32_t pc = chip->shared.came_from;
  bool written = is_at(avr, pc, OUT_SPL) || is_at(avr, pc, OUT_SPL + 1);
  for (uint32_t back = 2; written && back <= 2 * PROLOGUE_WORDS && back <= pc; back += 2)
    if (is_at(avr, pc - back, IN_SPL)) return false;
  return written;
}

// Between the writes to its two halves, in either order, the stack pointer is neither its old value nor its new one.
static bool half_written(const avr_t *avr) {
  for (uint32_t pc = avr->pc; pc <= avr->pc + 4; pc += 2)
    if (is_at(avr, pc, OUT_SPL) || is_at(avr, pc, OUT_SPL + 1)) return true;
  return false;
}

void measure_ram(Chip *chip) {
  Shared *shared = &chip->shared;
  if (half_written(chip->avr)) return;
  int free = stack_pointer(chip->avr) + 1 - chip->heap.end;
  if (free < 0 && has_switched_stacks(chip)) {
    shared->stack_switched = true;
    chip->heap.alarm = NEVER;
    return;
  }
  if (free < shared->least_free) shared->least_free = free;
  chip->heap.alarm = chip->heap.end + shared->least_free - 1;
  if (free < 0) stop_before(chip, STACK);
}

void set_heap_end(Chip *chip, int end) {
  chip->heap.end = end ? end : (int)chip->shared.heap_start;
  chip->heap.alarm = chip->shared.stack_switched ? NEVER : ALWAYS;
}

// The current instruction stores by a pointer. Arduino's pointers to ports all lie above the processor's registers, and
// the compiler never makes one to those, so a pointer among them is null, or a small step from null.
void check_pointer(Chip *chip) {
  const avr_t *avr = chip->avr;
  uint16_t op = opcode_at(avr, avr->pc);
  int low = is_st(op) && (op & USES_X) == USES_X ? R_XL : op & USES_Y ? R_YL : R_ZL;
  uint16_t pointer = avr->data[low] | avr->data[low + 1] << 8;
  if (is_st(op) && (op & STEP_MASK) == STEPS_BACK) pointer--;
  if (pointer >= REGISTERS || chip->shared.allows_null_writes) return;
  // avr-libc's eeprom_read_word() and its kin point at the registers of their result, and store what IN has just read.
  bool is_eeprom_read = pointer >= RESULT_REGISTERS && op == ST_X_PLUS_R0 && is_in(opcode_at(avr, avr->pc - 2));
  if (is_eeprom_read) return;
  if (!chip->shared.allows_stray_writes) stop_before(chip, NULL_WRITE);
  if (!chip->shared.null_write) chip->shared.null_write = avr->pc;
}

static avr_cycle_count_t undo_stray_write(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  avr->data[chip->stray.address] = 0;
  avr->data[chip->stray.wrapped] = chip->stray.byte;
  return 0;
}

// The current instruction writes outside RAM. If that is allowed it does nothing, though simavr 1.8 wraps it round.
void stray_write(Chip *chip, uint16_t address) {
  avr_t *avr = chip->avr;
  int start = chip->spec.ram_start;
  bool is_push = stack_pointer(avr) > avr->ramend;
  if (!chip->shared.allows_stray_writes || is_push) stop_before(chip, BAD_ADDRESS);
  chip->shared.stray_write = avr->pc;
  chip->stray.address = address;
  chip->stray.wrapped = start + (address - start) % (avr->ramend + 1 - start);
  chip->stray.byte = avr->data[chip->stray.wrapped];
  avr_cycle_timer_register(avr, 0, undo_stray_write, chip);
}

// The address in flash that a return would go to, if these bytes of the stack were a return address.
uint32_t return_address(const avr_t *avr, int at) {
  uint32_t word = 0;
  for (int i = 0; i < avr->address_size && at + i <= avr->ramend; i++) word = word << 8 | avr->data[at + i];
  return 2 * word;
}
