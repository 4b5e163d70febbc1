// I2C and SPI as a master, in software or at the rates that their registers set, with the panel at the far end.
#include "bridge.h"

enum { TWBR = 0xB8, TWSR, TWDR = 0xBB, TWCR, TWI_VECTOR = 24, SDA_PIN = 1 << 20, SCL_PIN = 1 << 21 };
enum { TWEN = 0x04, TWWC = 0x08, TWSTO = 0x10, TWSTA = 0x20, TWEA = 0x40, TWINT = 0x80, PRESCALER = 3 };
enum { STARTED = 0x08, RESTARTED = 0x10, ADDRESS_ACK = 0x18, ADDRESS_NACK = 0x20, DATA_ACK = 0x28, DATA_NACK = 0x30,
       READ_NACK = 0x48, GOT_ACK = 0x50, GOT_NACK = 0x58, NO_STATUS = 0xF8 };
enum { DDRB = 0x24, SPCR = 0x4C, SPSR, SPDR, SPI_VECTOR = 17, MOSI_PIN = 1 << 11, SCK_PIN = 1 << 13 };
enum { MSTR = 0x10, DORD = 0x20, SPE = 0x40, SPI2X = 1, WCOL = 0x40, SPIF = 0x80 };

static void set_status(avr_t *avr, uint8_t status) { avr->data[TWSR] = status | (avr->data[TWSR] & PRESCALER); }

static int bit_cycles(const avr_t *avr) { return 16 + (2 * avr->data[TWBR] << 2 * (avr->data[TWSR] & PRESCALER)); }

static bool awake(const Chip *chip) { return !(chip->shared.reset & ~chip->outputs); }

static uint8_t transfer(Chip *chip, uint8_t byte, bool wired) {
  uint8_t *data = chip->avr->data;
  __auto_type twi = &chip->twi;
  if (!twi->addressed) {
    twi->addressed = true, twi->reading = byte & 1;
    bool called = wired && byte >> 1 == chip->shared.address;
    twi->answered = called && awake(chip) && !twi->reading;  // the panel cannot be read
    if (twi->answered) log_record(chip, I2C);
    else if (!called) log_byte(chip, UNANSWERED, byte >> 1), stop_soon(chip, FULL);
    return twi->reading ? READ_NACK : twi->answered ? ADDRESS_ACK : ADDRESS_NACK;
  }
  if (twi->reading) return data[TWDR] = 0xFF, data[TWCR] & TWEA ? GOT_ACK : GOT_NACK;
  if (twi->answered) log_byte(chip, I2C_MORE, byte);
  return twi->answered ? DATA_ACK : DATA_NACK;
}

// The bus has carried what TWCR asked for.
static avr_cycle_count_t twi_done(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  __auto_type twi = &chip->twi;
  if (avr->data[TWCR] & TWSTO) {
    avr->data[TWCR] &= ~TWSTO;
    twi->owned = false;
    twi->busy = avr->data[TWCR] & TWSTA;
    return twi->busy ? when + bit_cycles(avr) : 0;
  }
  if (avr->data[TWCR] & TWSTA) {
    set_status(avr, twi->owned ? RESTARTED : STARTED);
    twi->owned = true, twi->addressed = false;
  } else {
    set_status(avr, transfer(chip, avr->data[TWDR], chip->shared.clock == SCL_PIN && chip->shared.data == SDA_PIN));
  }
  twi->busy = false;
  avr->data[TWCR] |= TWINT;
  refresh_interrupts(&chip->peripherals, TWCR);
  return 0;
}

static void write_twcr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  __auto_type twi = &chip->twi;
  uint8_t kept = TWWC | (value & TWINT ? 0 : TWINT) | (twi->busy ? TWSTO : 0);  // a STOP under way is finished first
  uint8_t control = avr->data[TWCR] = (value & ~(TWINT | TWWC)) | (avr->data[TWCR] & kept);
  refresh_interrupts(&chip->peripherals, TWCR);
  if (!(control & TWEN)) {
    avr_cycle_timer_cancel(avr, twi_done, chip);
    twi->busy = twi->owned = false;
    avr->data[TWCR] &= ~TWSTO;
  } else if (!(control & TWINT) && !twi->busy && (twi->owned || control & (TWSTA | TWSTO))) {
    twi->busy = true;
    set_status(avr, NO_STATUS);
    avr_cycle_timer_register(avr, bit_cycles(avr) * (control & (TWSTA | TWSTO) ? 1 : 9), twi_done, chip);
  }
}

static void write_twsr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  avr->data[TWSR] = (avr->data[TWSR] & ~PRESCALER) | (value & PRESCALER);
}

// A driver that does not wait for TWINT loses its byte.
static void write_twdr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  if (avr->data[TWCR] & TWINT) avr->data[TWDR] = value, avr->data[TWCR] &= ~TWWC;
  else avr->data[TWCR] |= TWWC;
}

static bool selected(const Chip *chip) { return chip->shared.dc && !(chip->outputs & chip->shared.cs) && awake(chip); }

static void to_panel(Chip *chip, uint8_t byte) {
  log_byte(chip, chip->outputs & chip->shared.dc ? SPI_DATA : SPI_COMMAND, byte);
}

static avr_cycle_count_t spi_done(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  uint8_t byte = chip->spi.byte;
  if (avr->data[SPCR] & DORD) byte = (byte * 0x0202020202 & 0x010884422010) % 1023;  // its bits, reversed
  bool wired = chip->shared.clock == SCK_PIN && chip->shared.data == MOSI_PIN;
  bool driven = !((SCK_PIN | MOSI_PIN) & ~(avr->data[DDRB] << 8));
  if (wired && driven && selected(chip)) to_panel(chip, byte);
  chip->spi.busy = false;
  avr->data[SPSR] |= SPIF;
  refresh_interrupts(&chip->peripherals, SPSR);
  return 0;
}

static uint8_t read_spdr(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  avr->data[SPSR] &= ~(SPIF | WCOL);
  refresh_interrupts(&chip->peripherals, SPSR);
  return 0xFF;  // nothing drives MISO
}

static void write_spdr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  static const int DIVIDERS[] = {4, 16, 64, 128};
  Chip *chip = param;
  read_spdr(avr, address, param);
  if (chip->spi.busy) {
    avr->data[SPSR] |= WCOL;
  } else if ((avr->data[SPCR] & (SPE | MSTR)) == (SPE | MSTR)) {
    chip->spi.busy = true, chip->spi.byte = value;
    avr_cycle_timer_register(avr, 8 * DIVIDERS[avr->data[SPCR] & 3] >> (avr->data[SPSR] & SPI2X), spi_done, chip);
  }
}

static void write_spsr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  avr->data[SPSR] = (avr->data[SPSR] & ~SPI2X) | (value & SPI2X);
}

static void follow_i2c(Chip *chip, uint32_t before) {
  __auto_type soft = &chip->soft_i2c;
  uint32_t clock = chip->shared.clock, data = chip->shared.data, now = chip->outputs;
  if (before & now & clock) {
    if ((before ^ now) & data) soft->started = !(now & data), soft->bits = 0, chip->twi.addressed = false;
  } else if (soft->started && now & clock) {
    soft->byte = soft->byte << 1 | !!(now & data);
    if (++soft->bits == 8) transfer(chip, soft->byte, true);
  } else if (soft->bits == 9) {
    soft->bits = 0;
  }
}

// The panel's pins, which are high unless the chip drives them low. The panel itself only ever pulls SDA down.
uint32_t panel_pins(const Chip *chip) {
  const Shared *pins = &chip->shared;
  return pins->reset | pins->cs | pins->dc | pins->clock | pins->data;
}

uint32_t pulled_down(const Chip *chip) {
  return chip->soft_i2c.bits >= 8 && chip->twi.answered ? chip->shared.data : 0;
}

// The panel's reset line, and a bus that the firmware clocks by itself.
void panel_pins_changed(Chip *chip, uint32_t before) {
  const Shared *pins = &chip->shared;
  __auto_type spi = &chip->spi;
  if (before & ~chip->outputs & pins->reset) log_record(chip, PANEL_RESET), spi->bits = 0;
  if (!pins->dc) {
    if (!(pins->clock == SCL_PIN && chip->avr->data[TWCR] & TWEN)) follow_i2c(chip, before);
  } else if (!selected(chip)) {
    spi->bits = 0;
  } else if (~before & chip->outputs & pins->clock && !(pins->clock == SCK_PIN && chip->avr->data[SPCR] & SPE)) {
    spi->byte = spi->byte << 1 | !!(chip->outputs & pins->data);
    if (++spi->bits == 8) to_panel(chip, spi->byte), spi->bits = 0;
  }
}

void reset_buses(Chip *chip) {
  chip->twi.busy = chip->twi.owned = chip->spi.busy = false;
  chip->soft_i2c.started = false, chip->soft_i2c.bits = chip->spi.bits = 0;
  chip->avr->data[TWSR] = NO_STATUS, chip->avr->data[TWDR] = 0xFF;
}

void attach_buses(Chip *chip) {
  on_write(chip, TWCR, write_twcr), on_write(chip, TWSR, write_twsr), on_write(chip, TWDR, write_twdr);
  on_read(chip, TWDR, NULL);
  on_write(chip, SPDR, write_spdr), on_write(chip, SPSR, write_spsr), on_read(chip, SPDR, read_spdr);
}
