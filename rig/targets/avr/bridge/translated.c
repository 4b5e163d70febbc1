// Runs translated blocks in the interpreter's place, for as long as nothing can happen that they do not know of.
#include <dlfcn.h>

#include "bridge.h"
#include "opcodes.h"

// Blocks call each other. If the compiler did not make jumps of those calls, this many cycles still fit the stack.
enum { LONGEST_STRETCH = 1 << 14 };

static Chip *chip_with(Core *core) { return (Chip *)((char *)core - offsetof(Chip, translation.core)); }

// Say how far blocks may now run, which is not at all if the hot loop has something to see to.
static int64_t set_horizon(Chip *chip) {
  const avr_t *avr = chip->avr;
  Core *core = &chip->translation.core;
  uint64_t horizon = spi_can_wait(chip) ? avr->cycle_timers.timer->when : next_event(chip);
  if (horizon > avr->cycle + LONGEST_STRETCH) horizon = avr->cycle + LONGEST_STRETCH;
  if (avr->interrupt_state || chip->peripherals.clock_shift) horizon = avr->cycle;
  core->horizon = horizon;
  return horizon - avr->cycle;
}

// Bring the chip up to the start of the instruction at `pc`.
static Chip *hand_over(Core *core, int64_t left, uint32_t pc) {
  Chip *chip = chip_with(core);
  chip->avr->pc = pc;
  chip->avr->cycle = core->horizon - left;
  memcpy(chip->avr->sreg, &core->flags, sizeof core->flags);
  return chip;
}

// The same, with the SPI too.
static Chip *catch_up(Core *core, int64_t left, uint32_t pc) {
  Chip *chip = hand_over(core, left, pc);
  settle_spi(chip);
  return chip;
}

static void leave(PARAMETERS) { hand_over(core, left, pc)->shared.came_from = from; }

__attribute__((noinline))  // or its set-up would slow the way round it
static int64_t read_by_handler(Core *core, int64_t left, uint32_t pc, int cycles, int address) {
  Chip *chip = catch_up(core, left, pc);
  avr_t *avr = chip->avr;
  int io = AVR_DATA_TO_IO(address);
  if (avr->io[io].r.c) avr->data[address] = avr->io[io].r.c(avr, address, avr->io[io].r.param);
  avr->cycle += cycles;
  return set_horizon(chip);
}

// Firmware polls SPSR several times for each byte of a picture.
static int64_t read_register(Core *core, int64_t left, uint32_t pc, int cycles, int address) {
  if (poll_spi(chip_with(core), address, core->horizon - left)) return left - cycles;
  return read_by_handler(core, left, pc, cycles, address);
}

static int64_t write_register(Core *core, int64_t left, uint32_t pc, int cycles, int address, uint8_t value) {
  Chip *chip = catch_up(core, left, pc);
  avr_t *avr = chip->avr;
  int io = AVR_DATA_TO_IO(address);
  if (avr->io[io].w.c) avr->io[io].w.c(avr, address, value, avr->io[io].w.param);
  else avr->data[address] = value;
  avr->cycle += cycles << chip->peripherals.clock_shift;
  return set_horizon(chip);
}

static bool spins(Core *core, int64_t left, uint32_t pc) {
  return !spi_ends_soon(chip_with(core), core->horizon - left) && is_spinning(catch_up(core, left, pc));
}

// A block starts here. Says whether any of it ran.
bool run_translated(Chip *chip) {
  avr_t *avr = chip->avr;
  Core *core = &chip->translation.core;
  uint64_t before = avr->cycle;
  int ram_start = chip->spec.ram_start;
  core->stack_floor = chip->heap.alarm > ram_start ? chip->heap.alarm : ram_start;
  if (stack_pointer(avr) < core->stack_floor || before >= next_event(chip)) return false;
  memcpy(&core->flags, avr->sreg, sizeof core->flags);
  core->code[avr->pc / 2](core, set_horizon(chip), avr->pc, chip->shared.came_from);
  return avr->cycle != before;
}

// Whether the interpreter must see any of the block's instructions.
static bool is_barred(const Chip *chip, const Block *block) {
  for (uint32_t pc = block->start; pc < block->end; pc += is_long(opcode_at(chip->avr, pc)) ? 4 : 2)
    if (chip->shared.marks[pc / 2] & (UNVISITED | BREAKS | REWRITTEN)) return true;
  return false;
}

void review_blocks(Chip *chip) {
  Translation *translation = &chip->translation;
  for (int i = 0; i < translation->part_count; i++)
    for (const Block *block = translation->parts[i]; block->code; block++)
      translation->core.code[block->start / 2] = is_barred(chip, block) ? leave : block->code;
  chip->shared.marks_changed = false;
}

// Call before each run.
void prepare_blocks(Chip *chip) {
  Translation *translation = &chip->translation;
  translation->core.hits = chip->shared.counts_hits ? chip->shared.hits : translation->unwanted_hits;
  if (chip->shared.marks_changed) review_blocks(chip);
}

void forget_blocks(Chip *chip) {
  Core *core = &chip->translation.core;
  chip->translation.part_count = 0;
  for (uint32_t word = 0; word < chip->spec.flash_bytes / 2; word++) core->code[word] = leave;
  memset(chip->shared.heat, 0, chip->spec.flash_bytes / 2 * sizeof *chip->shared.heat);
  core->leave = leave;
  core->read = read_register;
  core->write = write_register;
  core->spins = spins;
  core->flash = chip->avr->flash;
  core->pending = &chip->peripherals.interrupts.pending;
  core->last_interrupt = &chip->shared.life.last_interrupt;
  core->handlers = &chip->avr->interrupts.running_ptr;
  core->seen = &chip->seen;
}

// Take on the blocks in a shared library, which were made from this flash and these marks. Says whether it could.
bool chip_add_blocks(Chip *chip, const char *path) {
  Translation *translation = &chip->translation;
  void *library = translation->part_count < MOST_PARTS ? dlopen(path, RTLD_NOW) : NULL;
  const Block *blocks = library ? dlsym(library, "blocks") : NULL;
  if (!blocks) return false;
  translation->parts[translation->part_count++] = blocks;
  for (const Block *block = blocks; block->code; block++) {
    uint32_t *heat = chip->shared.heat + block->start / 2;
    memset(heat, 0, (block->end - block->start) / 2 * sizeof *heat);
    chip->shared.marks[block->start / 2] |= TRANSLATED;
  }
  chip->shared.marks_changed = true;
  return true;
}
