// What the peripherals share with each other.
#pragma once
#pragma GCC diagnostic error "-Wimplicit-function-declaration"

#include <string.h>

#include "peripherals.h"

#include <simavr/sim_core.h>  // which needs sim_avr.h first

// Those who listen to writes. Timer n is unit n.
typedef enum {
  UNIT_INTERRUPTS = IO_TIMERS, UNIT_PINS, UNIT_ADC, UNIT_COMPARATOR, UNIT_EEPROM, UNIT_WATCHDOG, UNIT_CLOCK,
  UNIT_FLASH, UNIT_PORTS, UNIT_REFUSALS, UNIT_NONE
} Unit;

enum { COMPARATOR_TIMER = 1 };  // the one whose input capture the analog comparator can trigger
enum { SENSE_LOW, SENSE_CHANGE, SENSE_FALLING, SENSE_RISING };  // ISCn, and the last two for ACIS too

// facts.c: each of these finds something by its datasheet name, and has `unit` told of writes to it.
int find_register(Peripherals *p, Unit unit, const char *format, ...);
IoBit find_bit(Peripherals *p, Unit unit, const char *format, ...);
IoField find_field(Peripherals *p, Unit unit, const char *format, ...);  // "CS0" finds CS00, CS01 and CS02

// registers.c
void own_bit(Peripherals *p, IoBit bit);  // a write does not store it: its unit decides
void own_register(Peripherals *p, int address);
void freeze_by(Peripherals *p, int address, IoBit power_off);
void handle_reads(Peripherals *p, int address, avr_io_read_t handler, void *param);
void open_timed_bit(Peripherals *p, IoBit bit);  // sets it for four cycles
void schedule_at(Peripherals *p, uint64_t cycle, avr_cycle_timer_t event, void *param);

// instructions.c
uint64_t access_cycle(const avr_t *avr);  // the cycle in which the current instruction reads or writes

// interrupts.c
void raise_flag(Peripherals *p, IoBit flag);

// Each unit is attached once, reset with the chip, and told the value of each write that it listens to.
void attach_interrupts(Peripherals *p);
void interrupts_written(Peripherals *p, int address, uint8_t value);

void attach_pin_interrupts(Peripherals *p);
void pin_interrupts_written(Peripherals *p, int address, uint8_t value);

void attach_ports(Peripherals *p);
void reset_ports(Peripherals *p);
void ports_written(Peripherals *p, int address, uint8_t value);

void attach_timer(Peripherals *p, int number);
void reset_timer(Peripherals *p, IoTimer *timer);
void timer_written(Peripherals *p, IoTimer *timer, int address, uint8_t value);
void advance_timer(Peripherals *p, IoTimer *timer, uint64_t cycle);
void schedule_timer(Peripherals *p, IoTimer *timer);
void retime_timers(Peripherals *p);  // after a change to a clock, or to the pins whose edges matter
void timer_pins_changed(Peripherals *p, int port, uint8_t changed);
void capture_edge(Peripherals *p, IoTimer *timer, bool level);

void attach_adc(Peripherals *p);
void reset_adc(Peripherals *p);
void adc_written(Peripherals *p, int address, uint8_t value);
void note_adc_use(Peripherals *p);  // before anything has changed
void adc_flag_raised(Peripherals *p, IoBit flag);
void adc_cpu_halted(Peripherals *p);

void attach_comparator(Peripherals *p);
void comparator_written(Peripherals *p, int address, uint8_t value);

void attach_eeprom(Peripherals *p);
void reset_eeprom(Peripherals *p);
void eeprom_written(Peripherals *p, int address, uint8_t value);

void attach_watchdog(Peripherals *p);
void reset_watchdog(Peripherals *p, ResetCause cause, bool bootloader_ran);
void watchdog_written(Peripherals *p, int address, uint8_t value);
void watchdog_handler_entered(Peripherals *p);

void attach_sleep(Peripherals *p);

void attach_clock(Peripherals *p);
void clock_written(Peripherals *p, int address, uint8_t value);
int timer_pll_hz(const Peripherals *p);  // ABSENT if the high-speed timer is on the system clock

void attach_flash(Peripherals *p);
void reset_flash(Peripherals *p);
void flash_written(Peripherals *p, int address, uint8_t value);
void store_program_memory(Peripherals *p);

static inline int address_of(IoBit bit) { return bit >> 3; }
static inline uint8_t mask_of(int bit_or_pin) { return 1 << (bit_or_pin & 7); }
static inline int port_of(IoPin pin) { return pin >> 3; }

static inline bool is_set(const Peripherals *p, IoBit bit) {
  return bit != ABSENT && p->avr->data[address_of(bit)] & mask_of(bit);
}

static inline void set_bit(Peripherals *p, IoBit bit, bool on) {
  if (bit == ABSENT) return;
  if (on) p->avr->data[address_of(bit)] |= mask_of(bit);
  else p->avr->data[address_of(bit)] &= ~mask_of(bit);
}

// Whether this write puts a one in that bit.
static inline bool writes_one(int address, uint8_t value, IoBit bit) {
  return address == address_of(bit) && value & mask_of(bit);
}

static inline int field_value(const Peripherals *p, const IoField *field) {
  int value = 0;
  for (int i = 0; i < MOST_FIELD_BITS && field->bits[i] != ABSENT; i++) value |= is_set(p, field->bits[i]) << i;
  return value;
}

// Take a field's bits from a value that was written to its register.
static inline void store_field(Peripherals *p, const IoField *field, uint8_t value) {
  for (int i = 0; i < MOST_FIELD_BITS; i++) set_bit(p, field->bits[i], value & mask_of(field->bits[i]));
}

// Whether a pin is in a set of pins, given as a byte for each port.
static inline bool has_pin(const uint8_t *ports, IoPin pin) {
  return pin != ABSENT && ports[port_of(pin)] & mask_of(pin);
}

static inline bool is_among(IoPin pin, int port, uint8_t pins) { return port_of(pin) == port && pins & mask_of(pin); }

static inline void add_pin(uint8_t *ports, IoPin pin) {
  if (pin != ABSENT) ports[port_of(pin)] |= mask_of(pin);
}

static inline uint16_t flash_word(const avr_t *avr, uint32_t pc) { return avr->flash[pc] | avr->flash[pc + 1] << 8; }
static inline uint64_t cycles_in(const Peripherals *p, uint64_t us) { return us * p->avr->frequency / 1000000; }
