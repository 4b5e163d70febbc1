// All that Python sees of the bridge. cffi reads this file too, so it has no includes and no macros.

enum { MOST_FLASH_WORDS = 0x20000, LOG_BYTES = 0x10000, SERIAL_BYTES = 0x10000, CHANNELS = 16, ADDRESSES = 128 };
enum { MOST_BUSES = 8, MOST_SWITCHES = 64 };

// Ports are numbered from A, and a pin's number is 8 * port + bit. A set of pins has a byte for each port.
enum { PORTS = 12, NO_PIN = 255 };
typedef uint8_t Pins[PORTS];

// Why a run ended. If there are two reasons, the later of these is given.
enum Stop {
  RUNNING,
  TIME,
  LOGGED,  // the log is full, or holds something that the circuit must answer
  SENT,
  BREAKPOINT,
  REDRAWN,  // a loop that reads a button and draws has come round: fill in `redrawing` before the next run
  TICK,
  WATCHDOG,
  RESTART,
  NOT_MODELLED,
  STACK,
  WILD_JUMP,
  BAD_OPCODE,
  NULL_WRITE,
  BAD_ADDRESS
};

// What the records of the log are, and what follows the header, if anything.
enum Record {
  I2C_WRITE,       // the bytes
  I2C_MORE,        // more bytes of the same transfer
  I2C_FIRST_READ,  // set `answer` before the next run
  I2C_NEXT_READ,   // the same
  UNANSWERED_WRITE,
  UNANSWERED_READ,
  UNANSWERED_PULSE,
  SPI_WRITE,       // the levels of the pins, and then the bytes
  PINS_CHANGED,    // the levels of the pins, and then which are outputs
  TICK_ENDED
};

typedef struct {
  uint64_t first, last;  // the cycles of its first and last bytes
  uint16_t length;
  uint8_t kind;
  uint8_t whom;  // an I2C address, the index of an SPI bus, or a pin
} Header;

// A chip's record, from rig/boards/chips.py, and what its board adds.
typedef struct {
  const char *name, *facts;
  uint32_t hz, millivolts, flash_bytes, ram_start;
  bool has_bootloader;
  uint8_t sda, scl, mosi, sck, di, dout, usck;  // NO_PIN where it has no such bus
  int8_t console_usart;                         // the USART that reaches the host, or -1
} Spec;

typedef struct {
  bool is_spi;
  uint8_t clock, data;
  Pins selects;  // a change of any ends a record, and starts the bits of a byte afresh
  bool questions[256];  // one of these bytes ends the run, so that a part can set `reply`,
  Pins asking;          // if it is sent while these pins are low
} Bus;

// What a part sends back during the next bytes on the chip's own SPI.
typedef struct {
  uint8_t bytes[4], length, sent;
  Pins selects;  // it stops when one of these is high
} Reply;

enum Listener { NOBODY, DEVICE, DISPLAY };

// What is outside the chip. Call chip_rewire() after a change.
typedef struct {
  Pins high, low;            // held so by parts
  Pins pull_ups, pull_downs;
  Pins watched, urgent;      // changes of these are logged, and of these end the run too
  Pins controls;             // a person's input reaches these
  Pins drawing;              // changes of these are traffic to a display
  uint32_t analog_controls;  // channels
  uint8_t bus_count, switch_count;
  Bus buses[MOST_BUSES];
  uint8_t switches[MOST_SWITCHES][2];  // pairs of pins that are joined
  uint8_t listeners[ADDRESSES];
  double analog[CHANNELS];  // fractions of the supply, or below 0 where the channel has just its pin's level
  uint8_t analog_pins[CHANNELS];
  bool has_display, has_controls;
} Wiring;

// For start_pulses.c. Times are cycles.
typedef struct {
  uint64_t fell[96];  // by pin
  uint64_t answer_by;
  uint32_t pin, polls;
} StartPulse;

// How the firmware has used its pins since the chip was reset.
typedef struct {
  Pins levels, outputs, pulled_up;  // now
  Pins read;                        // singled out by a read
  Pins interrupting;                // had an interrupt enabled at some chip_rewire()
  Pins used;                        // read, alone or with their whole port, or interrupting
  Pins used_as_outputs, used_pulled_up;  // as they were when they were last used
  uint32_t analog_read;                  // channels
  StartPulse start_pulse;
} PinUse;

// What tells firmware that is stuck from firmware that waits. Times are cycles, and 0 is never.
typedef struct {
  uint64_t last_sign;  // of life: a pass of loop(), a read of an input, or traffic that something took
  uint64_t last_wait, last_control_read, last_pass;
  uint64_t last_unanswered, last_failed_malloc;
  uint64_t last_interrupt;
  uint32_t unanswered, malloc_caller;  // how many calls on I2C were, and where the failed malloc() returned to
  // Since chip_forget_visits(), and leaving out handlers that came and went:
  uint32_t visits;     // how many instructions have been run for the first time
  uint32_t outermost;  // the last of them that had the least on the stack
} Life;

// What running on ahead has shown of a loop that reads a button and draws, with no wait.
typedef struct {
  bool looking_ahead;    // a wait then ends the run as a tick does
  bool endless;          // only input can end it; the bridge clears this
  uint64_t lasts_until;  // or else the cycle by which it has ended
} Redrawing;

// The number that an instruction marked DELAYS or COUNTS goes by.
typedef struct {
  uint8_t width, registers[4];  // low byte first
  uint8_t period;               // cycles in each round of a loop that counts
} Counter;

typedef struct {
  // Set by Python.
  Wiring wiring;
  uint8_t answer;  // to an I2C read
  Reply reply;
  uint32_t baud;   // the host's; 0 to follow the chip's
  bool loop_ticks, has_passes;  // whether to stop when a tick ends, and whether Arduino's loop is marked
  bool allows_stray_writes, allows_null_writes;
  bool counts_hits;
  uint32_t stall_period, stall_cycles;  // from the next reset, the processor loses so many cycles in each period
  Redrawing redrawing;
  uint32_t boot, heap_start, heap_pointer;  // the reset address, the end of the globals, and where __brkval is
  // Set by the bridge.
  uint64_t cycle, last_traffic;
  uint64_t skipped, waited;  // cycles that were not run, and those of them that were not spent on a peripheral's work
  uint32_t pc, came_from;
  uint32_t stray_read, stray_write;  // the last instructions that reached outside RAM, or 0; Python clears them
  uint32_t null_write;               // the first through a null pointer that did not stop the run; likewise
  uint8_t handler;  // the vector whose handler is running, or 0
  bool has_usb, interrupts_on, asleep;
  bool stack_switched;  // the firmware has several stacks, so least_free is no longer kept
  int32_t least_free;
  const char *not_modelled;
  PinUse pins;
  bool modes_changed;  // of the pins that are used; Python clears it
  Life life;
  uint32_t log_length, sent_length;
  // A snapshot ends here.
  uint8_t log[LOG_BYTES], sent[SERIAL_BYTES];
  uint32_t marks[MOST_FLASH_WORDS];
  bool marks_changed;  // set it when BREAKS or UNVISITED comes or goes
  uint32_t heat[MOST_FLASH_WORDS];  // how often each instruction was interpreted where a translation could have run
  uint64_t interpreted;             // and all of them together
  Counter counters[MOST_FLASH_WORDS];
  // By address: how often a block was entered there. One above a branch's or a skip's: how often that was taken.
  uint32_t hits[2 * MOST_FLASH_WORDS];
} Shared;

// The marks that the bridge makes and Python reads. bridge.h has the others.
enum { STORES = 1, MASKS_INTERRUPTS = 2, UNVISITED = 0x20000 };
enum { FLOWS = 0x80000 };  // it ends a basic block
enum { LOOPS = 4, OUTSIDE = 8, MENDED = 0x10000 };  // a backward jump; no code belongs here; simavr gets it wrong
enum { TRANSLATED = 0x1000000, REWRITTEN = 0x2000000 };  // a block starts here; the firmware has written to it
enum { BREAKS = 0x40000 };  // Python sets it to stop before an instruction, once

typedef struct Chip Chip;

const char *chip_version(void);
Chip *chip_new(const Spec *spec);
void chip_free(Chip *chip);
Shared *chip_shared(Chip *chip);
uint8_t *chip_flash(Chip *chip);
uint8_t *chip_data(Chip *chip);
uint8_t *chip_eeprom(Chip *chip);
uint32_t chip_eeprom_writes(Chip *chip);
void chip_mark(Chip *chip);
bool chip_add_blocks(Chip *chip, const char *path);
void chip_reset(Chip *chip, bool power_on);
void chip_rewire(Chip *chip);
int chip_send(Chip *chip, const uint8_t *bytes, int length);
int chip_run(Chip *chip, uint64_t cycles);
size_t chip_snapshot_bytes(Chip *chip);
void chip_save(Chip *chip, uint8_t *snapshot);
void chip_restore(Chip *chip, const uint8_t *snapshot);
void chip_forget_visits(Chip *chip);
void chip_end_visits(Chip *chip);
