// The hot loop.
#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>

#include "bridge.h"
#include "coverage.h"

enum { UNHEEDED = STORES | MASKS_INTERRUPTS | FLOWS | FORKS | TRANSLATED | REWRITTEN };
enum { USUAL_BLOCK = 64 };  // cycles. Closer than this to an event, a translation would not have run either

// A timer is always due at the end of a run, so the list of timers is never empty while it lasts.
static avr_cycle_count_t end_run(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  if (!chip->stop) chip->stop = TIME;
  return 0;
}

// Stop after the current instruction.
void stop_soon(Chip *chip, enum Stop why) {
  if (why > chip->stop) chip->stop = why;
  avr_cycle_timer_register(chip->avr, 0, end_run, chip);
}

// Abandon the current instruction, which must have changed nothing yet. The next run starts with it.
void stop_before(Chip *chip, enum Stop why) {
  if (why > chip->stop) chip->stop = why;
  _longjmp(chip->escape, 1);
}

// Call `event` after this many periods of the CPU's clock, which the firmware may have slowed.
void schedule(Chip *chip, uint64_t clocks, avr_cycle_timer_t event) {
  avr_cycle_timer_register(chip->avr, clocks << chip->peripherals.clock_shift, event, chip);
}

static void end_linked_tick(Chip *chip) {
  log_record(chip, TICK_ENDED, 0);
  note_life(chip);
  for (int port = 0; port < PORTS; port++) note_modes(chip, port, chip->shared.wiring.controls[port]);
}

static void follow_heap(Chip *chip) {
  const uint8_t *end = chip->avr->data + chip->shared.heap_pointer;
  set_heap_end(chip, end[0] | end[1] << 8);
}

// Act on the marks of the next instruction, and say whether time was skipped in its place.
static bool heed(Chip *chip, unsigned marks) {
  avr_t *avr = chip->avr;
  Shared *shared = &chip->shared;
  if (marks & UNVISITED) note_visit(chip);
  if (marks & LOOPS && skip_spin(chip)) return true;
  if (marks & STORES_BY_POINTER) check_pointer(chip);
  if ((marks & ~(UNHEEDED | STORES_BY_POINTER)) < OUTSIDE) return false;
  if (marks & OUTSIDE) {
    if (avr->pc) stop_before(chip, WILD_JUMP);
    if (shared->came_from && !shared->boot) stop_before(chip, RESTART);
    set_heap_end(chip, 0);
    reset_ticks(chip);
    avr->interrupts.running_ptr = 0;
  }
  if (marks & BREAKS) {
    shared->marks[avr->pc / 2] &= ~BREAKS;
    shared->marks_changed = true;
    stop_before(chip, BREAKPOINT);
  }
  if (marks & MOVES_HEAP) follow_heap(chip);
  if (marks & MALLOC_RETURNS) note_malloc(chip);
  if (marks & (WAITS | DELAYS | COUNTS)) shared->life.last_wait = avr->cycle;
  if (marks & (ENDS_TICK | ENDS_PASS | BEGINS_PASS)) shared->life.last_sign = shared->life.last_pass = avr->cycle;
  if (marks & ENDS_TICK) end_linked_tick(chip);
  if (marks & ENTERS_LOOP) enter_loop(chip);
  if (marks & ENDS_PASS && end_pass(chip)) return true;
  if (marks & BEGINS_PASS && begin_pass(chip)) return true;
  if (marks & WAITS) note_wait(chip);
  if (marks & COUNTS && !chip->peripherals.clock_shift) skip_count(chip);
  return marks & DELAYS && skip_delay(chip);
}

// Have simavr run one instruction.
static inline void interpret(Chip *chip, unsigned marks) {
  avr_t *avr = chip->avr;
  Shared *shared = &chip->shared;
  Peripherals *peripherals = &chip->peripherals;
  uint32_t pc = avr->pc;
  uint64_t before = avr->cycle;
  if (marks & STORES) chip->seen.store = true;
  if (unlikely(marks & MASKS_INTERRUPTS)) chip->seen.masking = true;
  avr->pc = unlikely(marks & MENDED) ? run_mended(peripherals) : avr_run_one(avr);
  shared->came_from = pc;
  if (unlikely(shared->counts_hits) && marks & FLOWS) count_edge(chip, marks, pc, avr->pc);
  if (unlikely(peripherals->clock_shift)) {
    avr->cycle = before + ((avr->cycle - before) << peripherals->clock_shift);
  } else if (before + USUAL_BLOCK < avr->cycle_timers.timer->when) {
    shared->heat[pc / 2]++;
    shared->interpreted++;
  }
}

static void run_until_stopped(Chip *chip) {
  avr_t *avr = chip->avr;
  Peripherals *peripherals = &chip->peripherals;
  const uint8_t *data = avr->data;
  const uint32_t flash_bytes = chip->spec.flash_bytes;
  for (;;) {
    uint32_t pc = avr->pc;
    if (unlikely(pc >= flash_bytes)) stop_before(chip, WILD_JUMP);
    unsigned marks = chip->shared.marks[pc / 2];
    if (unlikely(avr->state != cpu_Running)) {
      if (avr->state == cpu_Crashed) avr->state = cpu_Running;  // simavr's answer to an address outside RAM
      else skip_sleep(chip);
    } else if (marks & TRANSLATED && run_translated(chip)) {
      // Blocks have run, and have left the stack's records to the interpreter.
    } else if (likely(!(marks & ~UNHEEDED)) || !heed(chip, marks)) {
      interpret(chip, marks);
      if (unlikely((data[R_SPL] | data[R_SPH] << 8) < chip->heap.alarm) && avr->pc < flash_bytes) measure_ram(chip);
    }
    settle_spi(chip);
    if (unlikely(avr->cycle >= avr->cycle_timers.timer->when)) {
      avr_cycle_timer_process(avr);
      chip->seen.store = true;
      if (chip->stop) return;
    }
    if (unlikely(avr->interrupt_state) && avr->state == cpu_Running) {
      chip->shared.life.last_interrupt = avr->cycle;
      serve_interrupts(peripherals);
    }
  }
}

// Run for at most this many cycles. The caller empties the log and the bytes sent before the next run.
int chip_run(Chip *chip, uint64_t cycles) {
  avr_t *avr = chip->avr;
  Shared *shared = &chip->shared;
  chip->stop = RUNNING;
  chip->open_record = -1;
  chip->pins_logged = shared->log_length;
  chip->seen.store = true;  // anything may have changed meanwhile
  prepare_blocks(chip);
  avr_cycle_timer_register(avr, cycles, end_run, chip);
  if (!_setjmp(chip->escape)) run_until_stopped(chip);
  shared->cycle = avr->cycle;
  shared->pc = avr->pc;
  avr->data[R_SREG] = pack((Flags *)avr->sreg);
  shared->interrupts_on = avr->sreg[S_I];
  shared->asleep = avr->state != cpu_Running;
  shared->handler = in_handler(chip) ? running_vector(&chip->peripherals) : 0;
  return chip->stop;
}
