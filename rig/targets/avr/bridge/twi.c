// The TWI as a master, at the rate that its registers set (ATmega328P datasheet, "2-wire Serial Interface").
#include "bridge.h"

enum { TWBR, TWSR, TWAR, TWDR, TWCR };  // from the first register
enum { TWEN = 0x04, TWWC = 0x08, TWSTO = 0x10, TWSTA = 0x20, TWEA = 0x40, TWINT = 0x80, PRESCALER = 3 };
enum {
  STARTED = 0x08,
  RESTARTED = 0x10,
  WRITE_ACK = 0x18,
  WRITE_NACK = 0x20,
  DATA_ACK = 0x28,
  DATA_NACK = 0x30,
  READ_ACK = 0x40,
  READ_NACK = 0x48,
  GOT_ACK = 0x50,
  GOT_NACK = 0x58,
  NO_STATUS = 0xF8,
};

static uint8_t *registers_of(const Chip *chip) { return chip->avr->data + chip->twi.base; }

bool twi_enabled(const Chip *chip) { return chip->twi.base >= 0 && registers_of(chip)[TWCR] & TWEN; }

static void set_status(uint8_t *registers, uint8_t status) { registers[TWSR] = status | (registers[TWSR] & PRESCALER); }

static int bit_clocks(const uint8_t *registers) {
  return 16 + (2 * registers[TWBR] << 2 * (registers[TWSR] & PRESCALER));
}

// Returns the status.
static uint8_t move_byte(Chip *chip) {
  uint8_t *registers = registers_of(chip);
  Transfer *transfer = &chip->twi.transfer;
  if (transfer->reading) {
    registers[TWDR] = chip->shared.answer;
    return registers[TWCR] & TWEA ? GOT_ACK : GOT_NACK;
  }
  bool is_data = transfer->addressed;
  bool wired = is_data || find_bus(chip, false, chip->spec.scl, chip->spec.sda) >= 0;
  bool acknowledged = i2c_write(chip, transfer, registers[TWDR], wired);
  if (is_data) return acknowledged ? DATA_ACK : DATA_NACK;
  if (transfer->reading) return acknowledged ? READ_ACK : READ_NACK;
  return acknowledged ? WRITE_ACK : WRITE_NACK;
}

// The bus has carried what TWCR asked for.
static avr_cycle_count_t twi_done(avr_t *avr, avr_cycle_count_t when, void *param) {
  Chip *chip = param;
  Twi *twi = &chip->twi;
  uint8_t *registers = registers_of(chip);
  if (registers[TWCR] & TWSTO) {
    registers[TWCR] &= ~TWSTO;
    twi->owned = false;
    twi->busy = registers[TWCR] & TWSTA;
    return twi->busy ? when + bit_clocks(registers) : 0;
  }
  if (registers[TWCR] & TWSTA) {
    set_status(registers, twi->owned ? RESTARTED : STARTED);
    twi->owned = true;
    i2c_start(chip, &twi->transfer);
  } else {
    set_status(registers, move_byte(chip));
  }
  twi->busy = false;
  registers[TWCR] |= TWINT;
  refresh_interrupts(&chip->peripherals, twi->base + TWCR);
  return 0;
}

static void write_twcr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  Twi *twi = &chip->twi;
  uint8_t *registers = registers_of(chip);
  if (powered_down(&chip->peripherals, address)) return;
  bool switched = (registers[TWCR] ^ value) & TWEN;
  uint8_t kept = TWWC | (value & TWINT ? 0 : TWINT) | (twi->busy ? TWSTO : 0);  // a STOP under way is finished first
  uint8_t control = registers[TWCR] = (value & ~(TWINT | TWWC)) | (registers[TWCR] & kept);
  bool is_byte = !(control & (TWSTA | TWSTO));
  refresh_interrupts(&chip->peripherals, address);
  if (switched) update_port(chip, chip->spec.sda / 8);
  if (!(control & TWEN)) {
    avr_cycle_timer_cancel(avr, twi_done, chip);
    twi->busy = twi->owned = false;
    registers[TWCR] &= ~TWSTO;
  } else if (!(control & TWINT) && !twi->busy && (twi->owned || !is_byte)) {
    twi->busy = true;
    set_status(registers, NO_STATUS);
    if (is_byte && twi->transfer.reading) i2c_ask(chip, &twi->transfer);
    schedule(chip, bit_clocks(registers) * (is_byte ? 9 : 1), twi_done);
  }
}

static void write_twsr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  avr->data[address] = (avr->data[address] & ~PRESCALER) | (value & PRESCALER);
}

// A driver that does not wait for TWINT loses its byte.
static void write_twdr(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  uint8_t *registers = registers_of(param);
  if (registers[TWCR] & TWINT) {
    registers[TWDR] = value;
    registers[TWCR] &= ~TWWC;
  } else {
    registers[TWCR] |= TWWC;
  }
}

void reset_twi(Chip *chip) {
  if (chip->twi.base < 0) return;
  chip->twi.busy = chip->twi.owned = false;
  registers_of(chip)[TWSR] = NO_STATUS;
  registers_of(chip)[TWDR] = 0xFF;
}

void attach_twi(Chip *chip) {
  int base = chip->twi.base = fact(&chip->peripherals, "TWBR");
  if (base < 0) return;
  on_write(chip, base + TWCR, write_twcr);
  on_write(chip, base + TWSR, write_twsr);
  on_write(chip, base + TWDR, write_twdr);
}
