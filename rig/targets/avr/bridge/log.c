// The log of what leaves the chip, which Python reads after each run.
#include "bridge.h"

enum { LOG_SLACK = 4096 };  // more than one instruction can log

static void append(Chip *chip, const uint8_t *bytes, int length) {
  Shared *shared = &chip->shared;
  Header *header = (Header *)(shared->log + chip->open_record);
  memcpy(shared->log + shared->log_length, bytes, length);
  shared->log_length += length;
  header->length += length;
  header->last = chip->avr->cycle;
  if (shared->log_length > LOG_BYTES - LOG_SLACK) stop_soon(chip, LOGGED);
}

// Whether one more byte of SPI might end the run.
bool log_is_nearly_full(const Chip *chip) {
  return chip->shared.log_length > LOG_BYTES - LOG_SLACK - 2 * (sizeof(Header) + PORTS);
}

// Each header starts at a multiple of 8.
void log_record(Chip *chip, enum Record kind, uint8_t whom) {
  Shared *shared = &chip->shared;
  chip->open_record = (shared->log_length + 7) & ~7;
  *(Header *)(shared->log + chip->open_record) = (Header){chip->avr->cycle, chip->avr->cycle, 0, kind, whom};
  shared->log_length = chip->open_record + sizeof(Header);
  if (shared->log_length > LOG_BYTES - LOG_SLACK) stop_soon(chip, LOGGED);
}

// Only the pins that parts care about. Leaving out the rest lets Python reuse what it made of them.
static void append_pins(Chip *chip, const Pins pins, const Pins mask) {
  Pins wanted;
  for (int port = 0; port < PORTS; port++) wanted[port] = pins[port] & mask[port];
  append(chip, wanted, PORTS);
}

static bool carries_on(const Chip *chip, enum Record kind, uint8_t whom) {
  if (chip->open_record < 0) return false;
  const Header *last = (const Header *)(chip->shared.log + chip->open_record);
  bool same = last->kind == kind || (last->kind == I2C_WRITE && kind == I2C_MORE);
  return same && last->whom == whom && chip->avr->cycle - last->last <= millisecond(chip);
}

// Add to the last record if the byte carries it on with no pause, or else to a new one.
void log_byte(Chip *chip, enum Record kind, uint8_t whom, uint8_t byte) {
  if (!carries_on(chip, kind, whom)) {
    log_record(chip, kind, whom);
    if (kind == SPI_WRITE) append_pins(chip, chip->shared.pins.levels, chip->shared.wiring.buses[whom].selects);
  }
  append(chip, &byte, 1);
  note_life(chip);
}

void log_pins(Chip *chip) {
  const Shared *shared = &chip->shared;
  log_record(chip, PINS_CHANGED, 0);
  append_pins(chip, shared->pins.levels, shared->wiring.watched);
  append_pins(chip, shared->pins.outputs, shared->wiring.watched);
  chip->pins_logged = true;
}

// Something has been sent to a display.
void note_drawing(Chip *chip) {
  chip->shared.last_traffic = chip->avr->cycle;
  note_life(chip);
  note_traffic(chip);
}
