// SPI as a master, at the rate that its registers set or clocked by the firmware itself (ATmega328P datasheet, "SPI").
#include "bridge.h"

enum { SPCR, SPSR, SPDR };  // from the first register
enum { RATE = 0x03, MSTR = 0x10, DORD = 0x20, SPE = 0x40, SPIE = 0x80, SPI2X = 0x01, WCOL = 0x40, SPIF = 0x80 };

static uint8_t *registers_of(const Chip *chip) { return chip->avr->data + chip->spi.base; }

static void refresh_spi_interrupt(Chip *chip) {
  if (registers_of(chip)[SPCR] & SPIE) refresh_interrupts(&chip->peripherals, chip->spi.base + SPSR);
}

static void deliver(Chip *chip, int bus, uint8_t byte) {
  log_byte(chip, SPI_WRITE, bus, byte);
  note_drawing(chip);
}

static uint8_t reversed(uint8_t byte) {
  uint8_t result = 0;
  for (int bit = 0; bit < 8; bit++) result = result << 1 | (byte >> bit & 1);
  return result;
}

static bool are_low(const Chip *chip, const Pins pins) {
  for (int port = 0; port < PORTS; port++)
    if (pins[port] & chip->shared.pins.levels[port]) return false;
  return true;
}

// What comes in on MISO while a byte goes out.
static uint8_t receive(Chip *chip) {
  Reply *reply = &chip->shared.reply;
  if (reply->sent < reply->length && are_low(chip, reply->selects)) return reply->bytes[reply->sent++];
  reply->length = 0;
  return 0xFF;  // nothing drives it
}

static bool is_question(const Chip *chip) {
  return chip->spi.bus >= 0 && chip->shared.wiring.buses[chip->spi.bus].questions[chip->spi.byte];
}

// Whether the end of the byte under way can be left until something looks, as it will not interrupt or end the run.
bool spi_can_wait(const Chip *chip) {
  return spi_busy(chip) && !(registers_of(chip)[SPCR] & SPIE) && !is_question(chip) && !log_is_nearly_full(chip);
}

// The byte's time has come, perhaps a while ago. Nothing has touched the SPI or the pins since.
void finish_spi(Chip *chip) {
  Spi *spi = &chip->spi;
  const uint8_t *outputs = chip->shared.pins.outputs;
  uint64_t now = chip->avr->cycle;
  chip->avr->cycle = spi->due;
  spi->received = receive(chip);
  if (spi->bus >= 0 && has_pin(outputs, chip->spec.sck) && has_pin(outputs, chip->spec.mosi)) {
    deliver(chip, spi->bus, spi->byte);
    if (is_question(chip) && are_low(chip, chip->shared.wiring.buses[spi->bus].asking)) stop_soon(chip, LOGGED);
  }
  chip->avr->cycle = now;
  spi->due = NOT_DUE;
  registers_of(chip)[SPSR] |= SPIF;
  refresh_spi_interrupt(chip);
}

static uint8_t read_spsr(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  chip->spi.flags_read = avr->data[address] & (SPIF | WCOL);
  return avr->data[address];
}

// A read at this cycle. If it is of SPSR, with no byte to finish first, this is all that it does.
bool poll_spi(Chip *chip, int address, uint64_t cycle) {
  if (address != chip->spi.base + SPSR || cycle >= chip->spi.due) return false;
  read_spsr(chip->avr, address, chip);
  return true;
}

// Any use of SPDR clears the flags that the firmware has just seen in SPSR.
static uint8_t read_spdr(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  registers_of(chip)[SPSR] &= ~chip->spi.flags_read;
  chip->spi.flags_read = 0;
  refresh_spi_interrupt(chip);
  return chip->spi.received;
}

// If SS is an input and something holds it low, the SPI takes that for another master, and becomes a slave.
static void yield_if_selected(Chip *chip) {
  uint8_t *registers = registers_of(chip);
  int pin = chip->spi.select_pin;
  bool held_low = has_pin(chip->shared.wiring.low, pin) || has_pin(chip->shared.wiring.pull_downs, pin);
  if (!held_low || level_of(chip, pin) || has_pin(chip->shared.pins.outputs, pin) || !(registers[SPCR] & SPE)) return;
  if (registers[SPCR] & MSTR) registers[SPSR] |= SPIF;
  registers[SPCR] &= ~MSTR;
  refresh_spi_interrupt(chip);
}

static void write_spdr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  static const int DIVIDERS[] = {4, 16, 64, 128};
  Chip *chip = param;
  uint8_t *registers = registers_of(chip);
  if (powered_down(&chip->peripherals, address)) return;
  read_spdr(avr, address, param);
  yield_if_selected(chip);
  if (spi_busy(chip)) {
    registers[SPSR] |= WCOL;
  } else if ((registers[SPCR] & (SPE | MSTR)) == (SPE | MSTR)) {
    uint64_t clocks = 8 * DIVIDERS[registers[SPCR] & RATE] >> (registers[SPSR] & SPI2X);
    chip->spi.due = avr->cycle + (clocks << chip->peripherals.clock_shift);
    chip->spi.bus = find_bus(chip, true, chip->spec.sck, chip->spec.mosi);
    chip->spi.byte = registers[SPCR] & DORD ? reversed(value) : value;
  }
}

static void write_spsr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  avr->data[address] = (avr->data[address] & ~SPI2X) | (value & SPI2X);
}

// Call when any of its pins may have changed. Bits are taken as the clock rises, highest first.
void follow_spi(Chip *chip, int index, bool reselected) {
  const Bus *bus = &chip->shared.wiring.buses[index];
  Follower *follower = &chip->followers[index];
  bool rose = !follower->clock && level_of(chip, bus->clock);
  follower->clock = level_of(chip, bus->clock);
  if (reselected) {
    follower->bits = 0;
    chip->open_record = -1;
  }
  if (!rose || (bus->clock == chip->spec.sck && registers_of(chip)[SPCR] & SPE)) return;
  follower->byte = follower->byte << 1 | level_of(chip, bus->data);
  follower->bits = (follower->bits + 1) % 8;
  if (!follower->bits) deliver(chip, index, follower->byte);
}

void attach_spi(Chip *chip) {
  int base = chip->spi.base = fact(&chip->peripherals, "SPCR");
  if (base < 0) return;
  chip->spi.select_pin = fact(&chip->peripherals, "SS_pin");
  on_write(chip, base + SPDR, write_spdr);
  on_write(chip, base + SPSR, write_spsr);
  on_read(chip, base + SPSR, read_spsr);
  on_read(chip, base + SPDR, read_spdr);
}
