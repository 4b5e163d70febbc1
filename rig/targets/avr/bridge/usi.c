// The Universal Serial Interface: a shift register and a counter, with which firmware makes I2C or SPI on the pins
// (ATtiny25/45/85 datasheet, section 15). The chip is the master, so it never needs to hold the clock low.
#include "bridge.h"

enum { USICR, USISR, USIDR, USIBR };  // from the first register
enum { USITC = 0x01, USICLK = 0x02, USICS0 = 0x04, USICS1 = 0x08, USIWM0 = 0x10, USIWM1 = 0x20 };
enum { COUNT = 0x0F, USIPF = 0x20, USIOIF = 0x40, USISIF = 0x80, FLAGS = USIPF | USIOIF | USISIF };

static uint8_t *registers_of(const Chip *chip) { return chip->avr->data + chip->usi.base; }

static void raise_flag(Chip *chip, uint8_t flag) {
  registers_of(chip)[USISR] |= flag;
  refresh_interrupts(&chip->peripherals, chip->usi.base + USISR);
}

static void shift(Chip *chip) {
  uint8_t *registers = registers_of(chip);
  registers[USIDR] = registers[USIDR] << 1 | level_of(chip, chip->spec.di);
}

static void count(Chip *chip) {
  uint8_t *registers = registers_of(chip);
  registers[USISR] = (registers[USISR] & ~COUNT) | ((registers[USISR] + 1) & COUNT);
  if (registers[USISR] & COUNT) return;
  registers[USIBR] = registers[USIDR];
  raise_flag(chip, USIOIF);
}

// With the pin's clock, the output changes on the other edge from that on which the input is taken.
static void update_output(Chip *chip) {
  const uint8_t *registers = registers_of(chip);
  bool open = !(registers[USICR] & USICS1) || chip->usi.clock == !!(registers[USICR] & USICS0);
  if (open) chip->usi.latch = registers[USIDR] >> 7;
  update_port(chip, chip->spec.usck / 8);
}

// In two-wire mode the pins are only ever pulled low.
void drive_usi_pins(const Chip *chip, int port, uint8_t *outputs, uint8_t *levels) {
  uint8_t control = registers_of(chip)[USICR];
  uint8_t sda = bit_in_port(chip->spec.di, port);
  uint8_t out = bit_in_port(chip->spec.dout, port);
  if (control & USIWM1) {
    if (!chip->usi.latch) *levels &= ~sda;
    *outputs &= ~(*levels & (sda | bit_in_port(chip->spec.usck, port)));
  } else if (control & USIWM0) {
    *levels = (*levels & ~out) | (chip->usi.latch ? out : 0);
  }
}

// Call when a pin has changed.
void follow_usi(Chip *chip) {
  Usi *usi = &chip->usi;
  uint8_t control = registers_of(chip)[USICR];
  bool clocked = usi->clock != level_of(chip, chip->spec.usck);
  bool data_moved = usi->data != level_of(chip, chip->spec.di);
  usi->clock = level_of(chip, chip->spec.usck);
  usi->data = level_of(chip, chip->spec.di);
  if (control & USIWM1 && data_moved && usi->clock && !clocked) raise_flag(chip, usi->data ? USIPF : USISIF);
  if (!clocked || !(control & USICS1)) return;
  if (usi->clock != !!(control & USICS0)) shift(chip);
  if (!usi->counts_strobes) count(chip);
  update_output(chip);
}

// USICLK and USITC read as zero. SBI leaves the other bits as they were.
static void write_usicr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  int clock = chip->spec.usck;
  avr->data[address] = value & ~(USICLK | USITC);
  if (bits_written(avr) & USICLK) chip->usi.counts_strobes = value & USICLK;
  refresh_interrupts(&chip->peripherals, address);
  if ((value & (USICS1 | USICS0)) == USICS0) on_not_modelled(&chip->peripherals, "the USI clocked by Timer0");
  if (!(value & USICS1) && value & USICLK) {
    shift(chip);
    count(chip);
  }
  if (value & USITC) avr->data[chip->port_base[clock / 8] + PORT_OFFSET] ^= 1 << clock % 8;
  update_output(chip);
  if (value & USITC && value & USICS1 && chip->usi.counts_strobes) count(chip);
}

static void write_usisr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  avr->data[address] = (avr->data[address] & FLAGS & ~(value & bits_written(avr))) | (value & COUNT);
  refresh_interrupts(&chip->peripherals, address);
}

static void write_usidr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  avr->data[address] = value;
  update_output(param);
}

void attach_usi(Chip *chip) {
  int base = chip->usi.base = fact(&chip->peripherals, "USICR");
  if (base < 0) return;
  on_write(chip, base + USICR, write_usicr);
  on_write(chip, base + USISR, write_usisr);
  on_write(chip, base + USIDR, write_usidr);
}
