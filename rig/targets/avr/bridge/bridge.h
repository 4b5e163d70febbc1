// The bridge to simavr, which runs the instructions. Around that are the hot loop, the pins and the serial buses;
// peripherals/ has the rest of the chip. Registers go by their datasheet names, so no code here knows a chip.
#pragma once
#pragma GCC diagnostic error "-Wimplicit-function-declaration"

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <simavr/sim_avr.h>

#pragma GCC visibility push(default)
#include "shared.h"
#pragma GCC visibility pop

#include "block.h"
#include "peripherals/peripherals.h"
#include "state.h"

// What is known of each word of flash, besides the marks in shared.h.
enum Mark {
  // Found by the bridge.
  FORKS = 0x100000,  // a branch or a skip
  STORES_BY_POINTER = 0x200000,
  // Found by Python, which explains them.
  WAITS = 16,
  DELAYS = 32,
  COUNTS = 64,
  MOVES_HEAP = 128,
  ENDS_TICK = 256,
  ENTERS_LOOP = 512,
  ENDS_PASS = 1024,
  MALLOC_RETURNS = 2048,
  BEGINS_PASS = 8192,
};

// chip.c
void on_write(Chip *chip, int address, avr_io_write_t handler);
void on_read(Chip *chip, int address, avr_io_read_t handler);
void mirror_flash(Chip *chip);

// run.c
void stop_soon(Chip *chip, enum Stop why);
_Noreturn void stop_before(Chip *chip, enum Stop why);
void schedule(Chip *chip, uint64_t clocks, avr_cycle_timer_t event);

// translated.c
bool run_translated(Chip *chip);
void prepare_blocks(Chip *chip);
void review_blocks(Chip *chip);
void forget_blocks(Chip *chip);

// log.c
void log_record(Chip *chip, enum Record kind, uint8_t whom);
void log_byte(Chip *chip, enum Record kind, uint8_t whom, uint8_t byte);
bool log_is_nearly_full(const Chip *chip);
void log_pins(Chip *chip);
void note_drawing(Chip *chip);

// memory.c
void measure_ram(Chip *chip);
void check_pointer(Chip *chip);
void stray_write(Chip *chip, uint16_t address);
void set_heap_end(Chip *chip, int end);
uint32_t return_address(const avr_t *avr, int at);

// life.c
void note_life(Chip *chip);
void note_visit(Chip *chip);
void note_malloc(Chip *chip);
bool in_handler(const Chip *chip);

// ticks.c
void enter_loop(Chip *chip);
bool end_pass(Chip *chip);
bool begin_pass(Chip *chip);
void note_wait(Chip *chip);
void note_read(Chip *chip, uint32_t input);
void note_traffic(Chip *chip);
void reset_ticks(Chip *chip);

// idle.c
unsigned marks_of(uint16_t op, uint16_t before);
bool stand_until(Chip *chip, uint64_t cycle);
bool is_spinning(Chip *chip);
bool skip_spin(Chip *chip);
bool skip_delay(Chip *chip);
void skip_count(Chip *chip);
void skip_sleep(Chip *chip);

// stalls.c
void start_stalls(Chip *chip);

// pins.c, inputs.c and start_pulses.c
void attach_pins(Chip *chip);
void reset_pins(Chip *chip);
void update_port(Chip *chip, int port);
uint8_t read_port(avr_t *avr, avr_io_addr_t address, void *param);
void note_modes(Chip *chip, int port, uint8_t pins);
int port_at(const Chip *chip, int address);
void note_pulls(Chip *chip, int port, uint8_t moved, uint8_t low);
void note_poll(Chip *chip, int port, uint8_t wanted);

// i2c.c and twi.c
int find_bus(const Chip *chip, bool is_spi, int clock, int data);
void i2c_start(Chip *chip, Transfer *transfer);
bool i2c_write(Chip *chip, Transfer *transfer, uint8_t byte, bool wired);
void i2c_ask(Chip *chip, Transfer *transfer);
void follow_i2c(Chip *chip, int index);
void attach_twi(Chip *chip);
void reset_twi(Chip *chip);
bool twi_enabled(const Chip *chip);

// spi.c
void follow_spi(Chip *chip, int index, bool reselected);
void finish_spi(Chip *chip);
bool spi_can_wait(const Chip *chip);
bool poll_spi(Chip *chip, int address, uint64_t cycle);
void attach_spi(Chip *chip);

// usi.c
void attach_usi(Chip *chip);
void follow_usi(Chip *chip);
void drive_usi_pins(const Chip *chip, int port, uint8_t *outputs, uint8_t *levels);

// usart.c and usb.c
void attach_usarts(Chip *chip);
void reset_usarts(Chip *chip);
bool usart_sending(const Chip *chip);
void send_to_host(Chip *chip, uint8_t byte);
void attach_usb(Chip *chip);
void reset_usb(Chip *chip);

enum { PIN_OFFSET, DDR_OFFSET, PORT_OFFSET };  // of each port's registers

static inline Chip *chip_of(const Peripherals *p) { return (Chip *)((char *)p - offsetof(Chip, peripherals)); }
static inline uint16_t stack_pointer(const avr_t *avr) { return avr->data[R_SPL] | avr->data[R_SPH] << 8; }
static inline uint16_t opcode_at(const avr_t *avr, uint32_t pc) { return avr->flash[pc] | avr->flash[pc + 1] << 8; }
static inline bool has_pin(const Pins pins, int pin) { return pins[pin / 8] >> pin % 8 & 1; }
static inline uint8_t bit_in_port(int pin, int port) { return pin / 8 == port ? 1 << pin % 8 : 0; }
static inline bool level_of(const Chip *chip, int pin) { return has_pin(chip->shared.pins.levels, pin); }
static inline uint64_t millisecond(const Chip *chip) { return chip->spec.hz / 1000; }

static inline bool spi_busy(const Chip *chip) { return chip->spi.due != NOT_DUE; }

// Whether the byte under way ends too soon after this cycle for the wait to be skipped. A skip may add two cycles,
// which would show in a picture's thousand bytes of fast SPI.
static inline bool spi_ends_soon(const Chip *chip, uint64_t cycle) {
  enum { SHORT_WAIT = 32 };
  return cycle < chip->spi.due && chip->spi.due - cycle < SHORT_WAIT;
}

static inline void settle_spi(Chip *chip) {
  if (chip->avr->cycle >= chip->spi.due) finish_spi(chip);
}

static inline uint64_t next_event(const Chip *chip) {
  uint64_t timer = chip->avr->cycle_timers.timer->when;
  return timer < chip->spi.due ? timer : chip->spi.due;
}

static inline void put_pin(Pins pins, int pin, bool in) {
  pins[pin / 8] = (pins[pin / 8] & ~(1 << pin % 8)) | in << pin % 8;
}
