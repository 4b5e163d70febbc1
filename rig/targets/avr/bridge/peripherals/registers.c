// Attaches and resets the peripherals, and passes each write to a register on to the units that listen to it.
#include <simavr/avr_flash.h>
#include <simavr/avr_watchdog.h>

#include "internal.h"

enum { FIRST_IO = 0x20, TIMED_CYCLES = 4 };

// Bits that turn on something which is not modelled.
static const struct {
  const char *bit, *what;
} REFUSALS[] = {
    {"SRE", "external RAM"},
    {"FPEN4", "Timer4's fault protection"},
    {"RCE", "switching to the RC oscillator"},
};

// The registers through which each serial bus sends, and the bits of PRR that turn them off.
static const char *const POWER_SWITCHES[][2] = {
    {"SPDR", "PRSPI"},    {"TWCR", "PRTWI"},    {"UDR0", "PRUSART0"},
    {"UDR1", "PRUSART1"}, {"UDR2", "PRUSART2"}, {"UDR3", "PRUSART3"},
};

static void refusals_written(Peripherals *p, int address, uint8_t value) {
  for (size_t i = 0; i < ARRAY_SIZE(REFUSALS); i++)
    if (writes_one(address, value, fact(p, "%s", REFUSALS[i].bit))) on_not_modelled(p, REFUSALS[i].what);
}

static void (*const LISTENERS[UNIT_NONE])(Peripherals *, int, uint8_t) = {
    [UNIT_INTERRUPTS] = interrupts_written,
    [UNIT_PINS] = pin_interrupts_written,
    [UNIT_ADC] = adc_written,
    [UNIT_COMPARATOR] = comparator_written,
    [UNIT_EEPROM] = eeprom_written,
    [UNIT_WATCHDOG] = watchdog_written,
    [UNIT_CLOCK] = clock_written,
    [UNIT_FLASH] = flash_written,
    [UNIT_PORTS] = ports_written,
    [UNIT_REFUSALS] = refusals_written,
};

bool powered_down(const Peripherals *p, int address) { return is_set(p, p->registers[address].frozen_by); }

static void write_register(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Peripherals *p = param;
  const IoRegister *reg = &p->registers[address];
  if (powered_down(p, address)) return;
  if (writes_one(address, value, p->adc.start) && !p->adc.converting) note_adc_use(p);
  for (int unit = 0; unit < IO_TIMERS; unit++)
    if (reg->listeners >> unit & 1) advance_timer(p, &p->timers[unit], access_cycle(avr) + 1);
  uint8_t cleared = value & reg->cleared_by_one & bits_written(avr);
  avr->data[address] = (avr->data[address] & ~reg->writable & ~cleared) | (value & reg->writable);
  for (int unit = 0; reg->listeners >> unit; unit++) {
    if (!(reg->listeners >> unit & 1)) continue;
    if (unit < IO_TIMERS) timer_written(p, &p->timers[unit], address, value);
    else LISTENERS[unit](p, address, value);
  }
  refresh_interrupts(p, address);
}

void own_bit(Peripherals *p, IoBit bit) {
  if (bit != ABSENT) p->registers[address_of(bit)].writable &= ~mask_of(bit);
}

void own_register(Peripherals *p, int address) {
  if (address != ABSENT) p->registers[address].writable = 0;
}

void freeze_by(Peripherals *p, int address, IoBit power_off) {
  if (address != ABSENT) p->registers[address].frozen_by = power_off;
}

void handle_reads(Peripherals *p, int address, avr_io_read_t handler, void *param) {
  if (address == ABSENT) return;
  p->avr->io[AVR_DATA_TO_IO(address)].r.c = handler;
  p->avr->io[AVR_DATA_TO_IO(address)].r.param = param;
}

void schedule_at(Peripherals *p, uint64_t cycle, avr_cycle_timer_t event, void *param) {
  avr_cycle_timer_register(p->avr, cycle > p->avr->cycle ? cycle - p->avr->cycle : 0, event, param);
}

static avr_cycle_count_t close_timed_bit(avr_t *avr, avr_cycle_count_t when, void *param) {
  Peripherals *p = param;
  set_bit(p, p->timed_bit, false);
  p->timed_bit = ABSENT;
  return 0;
}

void open_timed_bit(Peripherals *p, IoBit bit) {
  set_bit(p, p->timed_bit, false);
  set_bit(p, bit, true);
  p->timed_bit = bit;
  uint64_t cycles = access_cycle(p->avr) - p->avr->cycle + 1 + TIMED_CYCLES;
  avr_cycle_timer_register(p->avr, cycles << p->clock_shift, close_timed_bit, p);
}

static int on_instruction(avr_io_t *module, uint32_t request, void *argument) {
  Peripherals *p = (Peripherals *)module;
  if (request == AVR_IOCTL_WATCHDOG_RESET) p->watchdog.restarted = p->avr->cycle;
  else if (request == AVR_IOCTL_FLASH_SPM) store_program_memory(p);
  else return -1;
  return 0;
}

static void detach_simavr(avr_t *avr) {
  for (avr_io_t *module = avr->io_port; module; module = module->next) {
    module->reset = NULL;
    module->ioctl = NULL;
  }
  for (size_t i = 0; i < ARRAY_SIZE(avr->io); i++) {
    avr->io[i].r.c = NULL;
    avr->io[i].w.c = NULL;
    avr->io[i].irq = NULL;  // by which its comparator listens to the ADC's registers
  }
#ifdef AVR_IOCTL_FLASH_LPM  // simavr 1.8, which also has handlers for SBI and CBI
  memset(avr->bit_io, 0, sizeof avr->bit_io);
#endif
}

void attach_peripherals(Peripherals *p, avr_t *avr, const char *facts) {
  *p = (Peripherals){.module = {.kind = "peripherals", .ioctl = on_instruction}, .avr = avr, .facts = facts};
  p->facts_length = strlen(facts);
  p->multiplies = fact(p, "no_multiplier") == ABSENT;
  detach_simavr(avr);
  avr_register_io(avr, &p->module);
  for (int address = FIRST_IO; address < IO_SPACE; address++) {
    int bits = fact(p, "bits.%d", address);
    int initial = fact(p, "initial.%d", address);
    p->registers[address] = (IoRegister){.writable = bits, .frozen_by = ABSENT};
    if (initial != ABSENT) p->registers[address].initial = initial;
    if (bits == ABSENT) continue;
    avr->io[AVR_DATA_TO_IO(address)].w.c = write_register;
    avr->io[AVR_DATA_TO_IO(address)].w.param = p;
  }
  for (size_t i = 0; i < ARRAY_SIZE(REFUSALS); i++) find_bit(p, UNIT_REFUSALS, "%s", REFUSALS[i].bit);
  for (size_t i = 0; i < ARRAY_SIZE(POWER_SWITCHES); i++)
    freeze_by(p, fact(p, "%s", POWER_SWITCHES[i][0]), fact(p, "%s", POWER_SWITCHES[i][1]));
  attach_interrupts(p);
  attach_pin_interrupts(p);
  for (int number = 0; number < IO_TIMERS; number++) attach_timer(p, number);
  attach_ports(p);
  attach_adc(p);
  attach_comparator(p);
  attach_eeprom(p);
  attach_watchdog(p);
  attach_sleep(p);
  attach_clock(p);
  attach_flash(p);
}

void reset_peripherals(Peripherals *p, ResetCause cause, bool bootloader_ran) {
  for (int address = FIRST_IO; address < IO_SPACE; address++)
    if (p->registers[address].initial) p->avr->data[address] = p->registers[address].initial;
  p->timed_bit = ABSENT;
  p->clock_shift = 0;
  p->interrupts.requested = 0;
  p->interrupts.pending = 0;
  p->sleep.clock_stopped = false;
  p->sleep.waking = false;
  memset(p->overridden, 0, sizeof p->overridden);
  memset(p->override_levels, 0, sizeof p->override_levels);
  for (int number = 0; number < IO_TIMERS; number++) reset_timer(p, &p->timers[number]);
  pin_interrupts_written(p, ABSENT, 0);
  reset_ports(p);
  reset_adc(p);
  reset_eeprom(p);
  reset_watchdog(p, cause, bootloader_ran);
  reset_flash(p);
}
