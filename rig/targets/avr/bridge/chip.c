// Making, resetting and running the chip.
#include <stdlib.h>

#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>
#include <simavr/sim_core_config.h>

#include "bridge.h"

enum { RAM_START = 0x100, OUT_MASK = 0xFE0F, OUT_SPL = 0xBE0D };
enum { LOG_SLACK = 256, PAUSE_CYCLES = HZ / 1000 };

// A timer is always due at the end of a run, so the list of timers is never empty while it lasts.
static avr_cycle_count_t end_run(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  if (!chip->stop) chip->stop = TIME;
  return 0;
}

// Stop after the current instruction.
void stop_soon(Chip *chip, enum Stop why) {
  if (!chip->stop) chip->stop = why;
  avr_cycle_timer_register(chip->avr, 0, end_run, chip);
}

// Abandon the current instruction, which must have changed nothing yet. The next run starts with it.
void stop_before(Chip *chip, enum Stop why) {
  chip->stop = why;
  _longjmp(chip->escape, 1);
}

// simavr tells of these faults only in its log, and would go on to touch the host's memory.
static void on_message(avr_t *avr, const int level, const char *format, va_list arguments) {
  if (avr && level == LOG_ERROR && strstr(format, "Invalid "))
    stop_before(avr->custom.data, strstr(format, "Opcode") ? BAD_OPCODE : BAD_ADDRESS);
}

void on_write(Chip *chip, int address, avr_io_write_t handler) {
  __auto_type slot = &chip->avr->io[AVR_DATA_TO_IO(address)].w;
  slot->c = handler, slot->param = chip;
}

void on_read(Chip *chip, int address, avr_io_read_t handler) {
  __auto_type slot = &chip->avr->io[AVR_DATA_TO_IO(address)].r;
  slot->c = handler, slot->param = chip;
}

void on_unsteady_read(Peripherals *p) { chip_of(p)->seen |= STORES; }
void on_flash_written(Peripherals *p, uint32_t address, int length) {}

void on_watchdog_reset(Peripherals *p) {
  chip_of(p)->by_watchdog = true;
  chip_of(p)->stop = WATCHDOG;
}

void on_not_modelled(Peripherals *p, const char *what) {
  Chip *chip = chip_of(p);
  strncpy(chip->shared.unmodelled, what, sizeof chip->shared.unmodelled - 1);
  stop_soon(chip, chip->stop = UNMODELLED);
}

void log_record(Chip *chip, enum Record kind) {
  Shared *shared = &chip->shared;
  chip->open_record = shared->log_length;
  *(Header *)(shared->log + shared->log_length) = (Header){kind, 0, chip->avr->cycle - shared->last_traffic};
  shared->log_length += sizeof(Header);
  if (shared->log_length > LOG_BYTES - LOG_SLACK) stop_soon(chip, FULL);
}

// Add to the last record if the byte carries it on, or else to a new one.
void log_byte(Chip *chip, enum Record kind, uint8_t byte) {
  Shared *shared = &chip->shared;
  int last = chip->open_record < 0 ? -1 : shared->log[chip->open_record];
  bool same = last == (int)kind || (last == I2C && kind == I2C_MORE);
  if (!same || chip->avr->cycle - shared->last_traffic > PAUSE_CYCLES) log_record(chip, kind);
  ((Header *)(shared->log + chip->open_record))->length++;
  shared->log[shared->log_length++] = byte;
  if (shared->log_length > LOG_BYTES - LOG_SLACK) stop_soon(chip, FULL);
  if (kind == UNANSWERED) return;
  shared->last_traffic = chip->avr->cycle;
  note_traffic(chip);
}

static void measure_ram(Chip *chip) {
  avr_t *avr = chip->avr;
  // Between the writes to its two halves, the stack pointer is neither its old value nor its new one.
  if ((opcode_at(avr, avr->pc) & OUT_MASK) == OUT_SPL || (opcode_at(avr, avr->pc + 2) & OUT_MASK) == OUT_SPL) return;
  int free = stack_pointer(avr) + 1 - chip->heap.end;
  if (free < chip->shared.least_free) chip->shared.least_free = free;
  chip->heap.alarm = chip->heap.end + chip->shared.least_free - 1;
  if (free < 0) stop_before(chip, STACK);
}

static void set_heap_end(Chip *chip, int end) {
  chip->heap.end = end ? end : (int)chip->shared.heap_start;
  chip->heap.alarm = 0x10000;
}

// Act on the marks of the next instruction, and say whether time was skipped in its place.
static bool heed(Chip *chip, unsigned marks) {
  avr_t *avr = chip->avr;
  if (marks & LOOPS && skip_spin(chip)) return true;
  if (marks < OUTSIDE) return false;
  if (marks & OUTSIDE) {
    if (avr->pc) stop_before(chip, WILD_JUMP);
    if (chip->shared.came_from && !chip->shared.boot) stop_before(chip, RESTART);
  }
  if (marks & MOVES_HEAP) {
    const uint8_t *pointer = avr->data + chip->shared.heap_pointer;
    set_heap_end(chip, pointer[0] | pointer[1] << 8);
  }
  if (marks & ENDS_TICK) log_record(chip, TICK_ENDED), check_buttons(chip, chip->shared.buttons);
  if (marks & ENTERS_LOOP) enter_loop(chip);
  if (marks & ENDS_PASS && end_pass(chip)) return true;
  if (marks & WAITS) note_wait(chip);
  if (marks & COUNTS) skip_count(chip);
  return marks & DELAYS && skip_delay(chip);
}

static void run_until_stopped(Chip *chip) {
  avr_t *avr = chip->avr;
  const uint8_t *data = avr->data;
  for (;;) {
    uint32_t pc = avr->pc;
    if (unlikely(pc >= FLASH_BYTES)) stop_before(chip, WILD_JUMP);
    unsigned marks = chip->shared.marks[pc / 2];
    if (unlikely(avr->state != cpu_Running)) {
      skip_sleep(chip);
    } else if (likely(marks < LOOPS) || !heed(chip, marks)) {
      chip->seen |= marks;
      uint64_t before = avr->cycle;
      avr->pc = unlikely(marks & MENDED) ? run_mended(&chip->peripherals) : avr_run_one(avr);
      avr->cycle = before + ((avr->cycle - before) << chip->peripherals.clock_shift);
      chip->shared.came_from = pc;
      if (unlikely((data[R_SPL] | data[R_SPH] << 8) < chip->heap.alarm) && avr->pc < FLASH_BYTES) measure_ram(chip);
    }
    if (unlikely(avr->cycle >= avr->cycle_timers.timer->when)) {
      avr_cycle_timer_process(avr);
      chip->seen |= STORES;
      if (chip->stop) return;
    }
    if (unlikely(avr->interrupt_state) && avr->state == cpu_Running) serve_interrupts(&chip->peripherals);
  }
}

// Run for at most this many cycles. The log and the bytes sent are those of this run alone.
EXPORT int chip_run(Chip *chip, uint64_t cycles) {
  chip->stop = RUNNING;
  chip->open_record = -1;
  chip->shared.log_length = chip->shared.sent_length = 0;
  chip->seen = STORES;  // anything may have changed meanwhile
  avr_cycle_timer_register(chip->avr, cycles, end_run, chip);
  if (!_setjmp(chip->escape)) run_until_stopped(chip);
  chip->shared.cycle = chip->avr->cycle;
  chip->shared.pc = chip->avr->pc;
  chip->shared.eeprom_writes = chip->peripherals.eeprom.writes;
  return chip->stop;
}

// RAM survives. With no bootloader, the chip is left as the Uno's bootloader leaves it: the watchdog is off.
EXPORT void chip_reset(Chip *chip) {
  avr_t *avr = chip->avr;
  avr->reset_pc = chip->shared.came_from = chip->shared.boot;
  avr_reset(avr);
  reset_peripherals(&chip->peripherals, chip->by_watchdog ? WATCHDOG_RESET : EXTERNAL_RESET, !chip->shared.boot);
  chip->by_watchdog = false;
  memset(&chip->delay, 0, sizeof chip->delay);
  chip->shared.least_free = avr->ramend + 1 - RAM_START;
  set_heap_end(chip, 0);
  reset_ticks(chip), reset_pins(chip), reset_buses(chip), reset_uart(chip);
}

// Start afresh with these memories. The caller then marks the code, and resets.
EXPORT void chip_load(Chip *chip, const uint8_t *flash, uint8_t *eeprom) {
  avr_t *avr = chip->avr;
  memcpy(avr->flash, flash, FLASH_BYTES);
  memset(avr->data, 0, avr->ramend + 1);
  memcpy(chip->peripherals.eeprom.bytes, eeprom, avr->e2end + 1);
  chip->uart.head = chip->uart.tail;
  chip->peripherals.eeprom.writes = 0;
}

EXPORT const uint8_t *chip_flash(Chip *chip) { return chip->avr->flash; }
EXPORT Shared *chip_shared(Chip *chip) { return &chip->shared; }
EXPORT const char *chip_version(void) { return CONFIG_SIMAVR_VERSION; }

EXPORT Chip *chip_new(const char *facts) {
  avr_global_logger_set(on_message);
  Chip *chip = calloc(1, sizeof *chip);
  avr_t *avr = chip->avr = avr_make_mcu_by_name("atmega328p");
  avr->custom.data = chip;
  avr_init(avr);
  avr->frequency = HZ;
  free(avr->flash);
  avr->flash = calloc(1, 0x10100);  // simavr lets LPM and SPM reach any 16-bit address
  avr->vcc = 5000;
  attach_peripherals(&chip->peripherals, avr, facts);
  attach_pins(chip), attach_buses(chip), attach_uart(chip);
  return chip;
}

EXPORT void chip_free(Chip *chip) {
  avr_terminate(chip->avr);
  free(chip->avr);
  free(chip);
}
