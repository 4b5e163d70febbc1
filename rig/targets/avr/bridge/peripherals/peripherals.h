// What is inside the chip besides its CPU, ports and serial buses, written from the datasheets. simavr only runs the
// instructions. Registers, bits, vectors and pins are found by their datasheet names, so no code here knows a chip.
//
// Four things are simpler than on a chip. OSCCAL changes nothing. ICRn can be written in any mode, and a stopped timer
// takes a new compare value at once. Delays of a few cycles are left out: those of a pin's synchroniser, the capture
// noise canceller and Timer4's registers. A PWM output on a capture pin is captured only while that interrupt is on.
#pragma once

#include "state.h"

typedef enum { POWER_ON_RESET, EXTERNAL_RESET, WATCHDOG_RESET } ResetCause;

// Call once, after avr_init() and before any other handler is attached: it removes all of simavr's own.
// `facts` is what datasheet.py gives for this chip, and must outlive it.
void attach_peripherals(Peripherals *p, avr_t *avr, const char *facts);
// Call after avr_reset(). EEPROM is kept. `bootloader_ran` leaves MCUSR clear and the watchdog off, as Arduino's do.
void reset_peripherals(Peripherals *p, ResetCause cause, bool bootloader_ran);
// A register's address, a vector's number ("TWI_vect") or another value from the chip's table, or ABSENT.
int fact(const Peripherals *p, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Call after an instruction, or a skip, if the CPU is awake and avr->interrupt_state is not 0.
void serve_interrupts(Peripherals *p);
// Call after changing a register that holds an interrupt's flag or enable bit.
void refresh_interrupts(Peripherals *p, int address);
// For a vector with no single flag, such as USB's: it is wanted until this is called with false.
void request_interrupt(Peripherals *p, int vector, bool wanted);
// The vector whose handler was entered last.
static inline int running_vector(const Peripherals *p) { return p->interrupts.entered; }

// Call in place of an instruction while avr->state is not cpu_Running. If it is true, skip to the next event.
bool still_asleep(Peripherals *p);
// Whether PRR has turned off the peripheral that has this register, so that writes to it do nothing.
bool powered_down(const Peripherals *p, int address);
// Whether the firmware could be waiting for a conversion, or for a write to EEPROM.
bool adc_busy(const Peripherals *p);
bool eeprom_busy(const Peripherals *p);

// Whether simavr would get the instruction at this address wrong. Call run_mended() in place of avr_run_one() for it.
bool needs_mending(const Peripherals *p, uint32_t pc);
avr_flashaddr_t run_mended(Peripherals *p);
// The bits that the current instruction writes: one for SBI and CBI, and otherwise all.
uint8_t bits_written(const avr_t *avr);

// Ports are numbered from A, which is 0. Call whenever the level on any pin changes, whatever drives it.
void port_changed(Peripherals *p, int port, uint8_t levels);
// The pins of a port on which a change would now interrupt.
uint8_t interrupting_pins(const Peripherals *p, int port);
// Each edge that a timer makes on these pins is to be told as it happens.
void watch_port(Peripherals *p, int port, uint8_t pins);
// Call before the firmware reads a port that has pins in p->overridden. Other edges are only worked out here.
void update_timer_outputs(Peripherals *p);
// Call when what analog_input() gives has changed.
void analog_changed(Peripherals *p);

// The rest of the bridge supplies these.
void on_outputs_changed(Peripherals *p, int port);  // a timer's output on this port has changed, or PUD
double analog_input(Peripherals *p, int channel);  // as a fraction of the supply
void on_analog_read(Peripherals *p, int channel);  // nothing has changed yet, so the instruction may be abandoned
void on_unsteady_read(Peripherals *p);  // what was read changes with no event, so this loop must not be skipped
void on_watchdog_reset(Peripherals *p);
void on_flash_written(Peripherals *p, uint32_t address, int length);
void on_not_modelled(Peripherals *p, const char *what);  // `what` is a constant, such as "Timer2's crystal"
