// The bridge to simavr: its hot loop, and the peripherals that simavr 1.6 mistimes. Register names and behaviour are
// those of the ATmega328P datasheet (Microchip DS40002061). chip.py mirrors `Shared` and the enums.
#pragma once
#pragma GCC diagnostic error "-Wimplicit-function-declaration"

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include <simavr/sim_avr.h>

#include "peripherals/peripherals.h"

#define EXPORT __attribute__((visibility("default")))

enum { HZ = 16000000, FLASH_BYTES = 0x8000, LOG_BYTES = 1 << 16, SERIAL_BYTES = 1 << 16 };

// Why a run ended.
enum Stop { RUNNING, TIME, FULL, SENT, TICK, WATCHDOG, STACK, WILD_JUMP, RESTART, BAD_OPCODE, BAD_ADDRESS, UNMODELLED };

// What the log's records are.
enum Record { I2C, I2C_MORE, SPI_COMMAND, SPI_DATA, PANEL_RESET, UNANSWERED, TICK_ENDED };

// What is known of each word of flash. The first four are found by idle.c, the rest by Python.
enum Mark { STORES = 1, MASKS_INTERRUPTS = 2, LOOPS = 4, OUTSIDE = 8, WAITS = 16, DELAYS = 32, COUNTS = 64,
            MOVES_HEAP = 128, ENDS_TICK = 256, ENTERS_LOOP = 512, ENDS_PASS = 1024, MENDED = 0x8000 };

// Pins are bits: 0 to 7 are port D, 8 to 15 port B, and 16 to 23 port C.
typedef struct {
  // Set by Python.
  uint32_t address;  // the panel's on I2C; over 127 if it has none
  uint32_t cs, dc, reset, clock, data;  // the panel's pins; 0 where it has none
  uint32_t buttons, levels;  // the buttons' pins, and which of them are high
  uint32_t analog_buttons;  // the channels that have any
  uint32_t baud;  // the host's; 0 to follow the chip's
  uint32_t loop_ticks, has_passes;  // whether to stop when a tick ends, and whether Arduino's loop is marked
  uint32_t boot, heap_start, heap_pointer;  // the reset address, the end of the globals, and where __brkval is
  uint32_t analog[16];
  // Set here.
  uint64_t cycle, skipped, last_traffic;
  uint32_t pc, came_from;
  uint32_t driven, floating;  // the buttons that were outputs, or had no pull-up, when they were last read
  uint32_t eeprom_writes;
  int32_t least_free;
  uint32_t log_length, sent_length;
  uint8_t log[LOG_BYTES], sent[SERIAL_BYTES];
  uint16_t marks[FLASH_BYTES / 2];
  char unmodelled[64];
} Shared;

typedef struct __attribute__((packed)) {
  uint8_t kind;
  uint16_t length;
  uint64_t silence;  // cycles since the panel was last sent a byte
} Header;

enum { MOST_PLACES = 64 };

// What has happened in the tick under way.
typedef struct {
  uint64_t start, idle;
  bool waited, staying;  // staying: the last tick ended inside this pass
  int reads, place_count, places_before_wait;
  uint32_t places[MOST_PLACES];  // from which the buttons have been read
} Tick;

typedef struct {
  avr_t *avr;
  enum Stop stop;
  jmp_buf escape;
  uint8_t seen;  // the marks of everything run since `spin` was taken
  struct { uint32_t pc, age, patience; uint16_t sp; uint8_t sreg[8], registers[32]; } spin;
  struct { uint32_t pc; uint16_t sp; uint64_t until; } delay;
  bool panel_used, set_up;
  Tick tick;
  struct { int end, alarm; } heap;  // a stack pointer below `alarm` is a new record
  struct { bool busy, owned, addressed, answered, reading; } twi;
  struct { bool started; uint8_t byte, bits; } soft_i2c;
  struct { bool busy; uint8_t byte, bits; } spi;
  struct {
    bool shifting;
    uint8_t shifted, buffered, received[3], count, incoming[SERIAL_BYTES];
    uint16_t head, tail;
  } uart;
  uint32_t outputs;  // the level of each pin, as the panel last saw it
  int open_record;  // where the log's last record starts, or -1
  bool by_watchdog;
  Peripherals peripherals;
  Shared shared;
} Chip;

// chip.c
void stop_soon(Chip *chip, enum Stop why);
_Noreturn void stop_before(Chip *chip, enum Stop why);
void on_write(Chip *chip, int address, avr_io_write_t handler);
void on_read(Chip *chip, int address, avr_io_read_t handler);
void log_record(Chip *chip, enum Record kind);
void log_byte(Chip *chip, enum Record kind, uint8_t byte);

// ticks.c
void enter_loop(Chip *chip);
bool end_pass(Chip *chip);
void note_wait(Chip *chip), note_read(Chip *chip), note_traffic(Chip *chip), reset_ticks(Chip *chip);

// idle.c
bool stand_until(Chip *chip, uint64_t cycle);
bool skip_spin(Chip *chip);
bool skip_delay(Chip *chip);
void skip_count(Chip *chip);
void skip_sleep(Chip *chip);

// pins.c, buses.c and uart.c
void attach_pins(Chip *chip), attach_buses(Chip *chip), attach_uart(Chip *chip);
void reset_pins(Chip *chip), reset_buses(Chip *chip), reset_uart(Chip *chip);
void check_buttons(Chip *chip, uint32_t pins);
EXPORT void chip_set_levels(Chip *chip, uint32_t levels);
void panel_pins_changed(Chip *chip, uint32_t before);
uint32_t panel_pins(const Chip *chip), pulled_down(const Chip *chip);

static inline Chip *chip_of(const Peripherals *p) { return p->avr->custom.data; }
static inline uint16_t stack_pointer(const avr_t *avr) { return avr->data[R_SPL] | avr->data[R_SPH] << 8; }
static inline uint16_t opcode_at(const avr_t *avr, uint32_t pc) { return avr->flash[pc] | avr->flash[pc + 1] << 8; }
