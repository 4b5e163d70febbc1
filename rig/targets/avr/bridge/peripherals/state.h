// The peripherals' state. It is plain data, so a copy of it, with the CPU's, is a snapshot.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <simavr/sim_avr.h>
#include <simavr/sim_io.h>

enum { ABSENT = -1 };  // stands for a register, bit, pin or vector that this chip does not have
enum { IO_SPACE = 0x140, IO_PORTS = 12, IO_VECTORS = 64, IO_TIMERS = 6, TIMER_CHANNELS = 4 };
enum { EXTERNAL_INTERRUPTS = 8, PIN_CHANGE_GROUPS = 3, ADC_SELECTIONS = 64, MOST_FIELD_BITS = 6 };
enum { INPUT_DISABLE_REGISTERS = 3, MOST_EEPROM_BYTES = 4096, MOST_PAGE_BYTES = 256 };

typedef int16_t IoBit;  // 8 * the register's address + the bit's number
typedef int16_t IoPin;  // 8 * the port's number + the bit's number
typedef struct {
  IoBit bits[MOST_FIELD_BITS];  // the lowest first; they need not share a register
} IoField;

typedef struct {
  uint8_t initial, writable, cleared_by_one;
  IoBit frozen_by;  // a bit of PRR
  uint16_t listeners;  // the units that are told of a write
  uint64_t vectors;  // those whose flag or enable bit is here
} IoRegister;

typedef struct {
  struct {
    IoBit enable, flag;
    bool keeps_flag;  // when its handler is entered
  } vectors[IO_VECTORS];
  uint64_t requested, pending;
  int entered;
  IoBit move, move_enable;
} InterruptController;

typedef struct {
  struct {
    IoPin pin;
    IoField sense;
    IoBit enable, flag;
    int vector;
    bool needs_clock;  // to see an edge
  } external[EXTERNAL_INTERRUPTS];
  struct {
    IoPin pins[8];
    int mask;
    IoBit enable, flag;
  } groups[PIN_CHANGE_GROUPS];
  uint8_t sensed[IO_PORTS];  // the pins on which a change can now raise an interrupt's flag
} PinInterrupts;

typedef struct {
  IoBit pull_up_disable;
  int input_disables[INPUT_DISABLE_REGISTERS];
  bool pull_ups_off;
  uint8_t deaf[IO_PORTS];  // the pins whose digital input is off
} PortSettings;

typedef enum { COUNT_NORMAL, COUNT_FAST_PWM, COUNT_PHASE_CORRECT, COUNT_FREQUENCY_CORRECT } Waveform;
typedef enum { OUTPUT_OFF, OUTPUT_TOGGLE, OUTPUT_CLEAR, OUTPUT_SET, OUTPUT_PWM, OUTPUT_INVERTED_PWM } OutputAction;
typedef enum { TOP_FIXED, TOP_COMPARE_A, TOP_COMPARE_C, TOP_CAPTURE } TopSource;

// A timer's counting and compare units, with no clock and no registers.
typedef struct {
  Waveform waveform;
  TopSource top_source;
  OutputAction actions[TIMER_CHANNELS];
  uint16_t count, max, fixed_top, capture, compare[TIMER_CHANNELS], buffer[TIMER_CHANNELS];
  uint8_t channels, outputs;  // a bit for each channel that exists, and for each whose output is high
  bool down, blocked, locked;  // blocked: TCNT was just written; locked: the buffers are held back
  bool overflows_at_top, no_spike;  // no_spike: in fast PWM, a compare value of 0 gives no pulse at all
} TimerCounter;

typedef struct {
  int address;  // of OCR, or of its low byte
  uint16_t written;  // to OCR
  IoField output_mode;
  IoBit flag, force, pwm;
  IoPin pin, inverse_pin;
  bool drives_inverse;
  int dead_time;  // a register's address
} TimerChannel;

typedef struct {
  void *owner;  // the Peripherals
  int count_address, capture_address, high_address;
  bool wide, high_speed;
  IoField mode, clock_select;
  IoBit overflow_flag, capture_flag, capture_enable, capture_edge, power_off, prescaler_reset, hold;
  IoBit clear_on_top, lock, enhanced, invert, shadow, asynchronous;
  IoPin clock_pin, capture_pin;
  TimerChannel channels[TIMER_CHANNELS];

  TimerCounter counter;
  uint64_t updated;  // the cycle that the counter has reached
  uint64_t prescaler, rate;  // ticks of the source clock, and ticks in a cycle, both with a fraction
  int divider_bits;  // ABSENT while the prescaler does not clock the counter
  int clock_edge;  // the level that clock_pin goes to when it counts, or ABSENT
  bool polled;  // its pins have been read since its last event
  uint8_t temp;  // the high byte of an access to a wide register
  const char *unmodelled;  // what its settings ask for that is not modelled, or NULL
} IoTimer;

typedef struct {
  int low;  // the address of ADCL
  IoBit enable, start, automatic, flag, left_adjust, bipolar, reverse, power_off, triggers[16];
  IoField prescaler, selection, reference, trigger;
  struct {
    int16_t plus, minus, gain, millivolts;
  } inputs[ADC_SELECTIONS];
  int16_t references[8];  // in millivolts; 0 is the supply

  uint64_t clock_started;
  int sample, result;  // ABSENT if the datasheet gives none
  bool enabled, warm, converting, asked_for, locked;
} AnalogConverter;

typedef struct {
  IoBit off, band_gap, output, flag, capture, multiplexed;
  IoField sense;
  IoPin plus, minus;
} AnalogComparator;

typedef struct {
  int control, data, address, vector;
  IoBit read, write, master_write;
  IoField mode;
  uint32_t writes;
  uint8_t bytes[MOST_EEPROM_BYTES];
} IoEeprom;

typedef struct {
  int vector;
  IoBit enable, interrupt_enable, flag, change_enable, reset_flag;
  IoField prescaler;
  int status;  // the address of MCUSR
  bool free_prescaler, running;
  uint8_t reset_flags;  // MCUSR, which a reset does not clear
  uint64_t restarted;
} IoWatchdog;

typedef struct {
  IoBit enable, adc_interrupt_enable;
  IoField mode;
  uint64_t wake_always, wake_from_noise_reduction, wake_from_power_save;  // sets of vectors
  int start_up_cycles;
  bool clock_stopped, timer2_runs, waking;
} SleepController;

typedef struct {
  int prescaler_address;
  IoBit change_enable, pll_enable, pll_locked, pll_to_timer, pll_low_speed;
  IoField pll_frequency, pll_postscaler;
} SystemClock;

typedef struct {
  int control, vector, page_bytes;
  uint32_t boot_section;
  uint8_t page[MOST_PAGE_BYTES];
  bool busy;
  uint64_t lapses;  // the cycle at which a command that has not been used is forgotten
} SelfProgramming;

typedef struct {
  avr_io_t module;  // through which simavr tells of WDR and SPM; it must come first
  avr_t *avr;
  const char *facts;
  int facts_length;
  IoRegister registers[IO_SPACE];
  bool multiplies;
  IoBit timed_bit;  // the one that hardware is about to clear, such as EEMPE
  int clock_shift;  // an instruction's cycles last 1 << clock_shift of avr->cycle's
  uint8_t levels[IO_PORTS], watched[IO_PORTS], timer_inputs[IO_PORTS];
  uint8_t overridden[IO_PORTS], override_levels[IO_PORTS];  // the pins that timers have taken from PORTx
  InterruptController interrupts;
  PinInterrupts pin_interrupts;
  PortSettings ports;
  IoTimer timers[IO_TIMERS];
  AnalogConverter adc;
  AnalogComparator comparator;
  IoEeprom eeprom;
  IoWatchdog watchdog;
  SleepController sleep;
  SystemClock clock;
  SelfProgramming flash;
} Peripherals;
