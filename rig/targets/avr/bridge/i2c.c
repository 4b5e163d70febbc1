// The devices' side of I2C, for the TWI and for a bus that the firmware clocks by itself (NXP UM10204, section 3.1).
#include "bridge.h"

// The index of the circuit's bus on these pins, or -1.
int find_bus(const Chip *chip, bool is_spi, int clock, int data) {
  const Wiring *wiring = &chip->shared.wiring;
  for (int i = 0; i < wiring->bus_count; i++)
    if (wiring->buses[i].is_spi == is_spi && wiring->buses[i].clock == clock && wiring->buses[i].data == data) return i;
  return -1;
}

// A change of pins may have changed who listens, as a reset line does. The circuit hears of it before the address.
void i2c_start(Chip *chip, Transfer *transfer) {
  *transfer = (Transfer){0};
  if (chip->pins_logged) stop_soon(chip, LOGGED);
}

static void call_on(Chip *chip, Transfer *transfer, uint8_t byte, bool wired) {
  transfer->addressed = true;
  transfer->address = byte >> 1;
  transfer->reading = byte & 1;
  transfer->answered = wired && chip->shared.wiring.listeners[transfer->address] != NOBODY;
  if (!transfer->answered) {
    log_record(chip, transfer->reading ? UNANSWERED_READ : UNANSWERED_WRITE, transfer->address);
    chip->shared.life.last_unanswered = chip->avr->cycle;
    chip->shared.life.unanswered++;
    stop_soon(chip, LOGGED);
  } else if (!transfer->reading) {
    log_record(chip, I2C_WRITE, transfer->address);
  }
}

// The master has sent a byte, of which the first is an address. Says whether it is acknowledged.
bool i2c_write(Chip *chip, Transfer *transfer, uint8_t byte, bool wired) {
  if (!transfer->addressed) {
    call_on(chip, transfer, byte, wired);
  } else if (transfer->answered) {
    log_byte(chip, I2C_MORE, transfer->address, byte);
    if (chip->shared.wiring.listeners[transfer->address] == DISPLAY) note_drawing(chip);
  }
  return transfer->answered;
}

// The master is about to read a byte. It will be in `answer` by the next instruction.
void i2c_ask(Chip *chip, Transfer *transfer) {
  chip->shared.answer = 0xFF;
  if (!transfer->answered) return;
  log_record(chip, transfer->has_read ? I2C_NEXT_READ : I2C_FIRST_READ, transfer->address);
  transfer->has_read = true;
  note_life(chip);
  stop_soon(chip, LOGGED);
}

static void hold_data_low(Chip *chip, const Bus *bus, bool low) {
  if (has_pin(chip->held_by_devices, bus->data) == low) return;
  put_pin(chip->held_by_devices, bus->data, low);
  update_port(chip, bus->data / 8);
}

static void clock_rose(Chip *chip, Follower *follower) {
  Transfer *transfer = &follower->transfer;
  follower->bits++;
  if (follower->bits <= 8) follower->byte = follower->byte << 1 | follower->data;
  if (follower->bits == 8 && !follower->sending) i2c_write(chip, transfer, follower->byte, true);
  if (follower->bits == 9 && transfer->reading) {
    if (follower->sending && follower->data) follower->started = false;  // the master wants no more
    else i2c_ask(chip, transfer);
  }
}

// A device moves the data line only while the clock is low.
static void clock_fell(Chip *chip, const Bus *bus, Follower *follower) {
  if (follower->bits == 9) {
    follower->bits = 0;
    follower->sending = follower->transfer.reading;
  }
  if (follower->bits == 8) hold_data_low(chip, bus, follower->transfer.answered && !follower->sending);
  else hold_data_low(chip, bus, follower->sending && !(chip->shared.answer << follower->bits & 0x80));
}

// Call when either of its pins may have changed.
void follow_i2c(Chip *chip, int index) {
  const Bus *bus = &chip->shared.wiring.buses[index];
  Follower *follower = &chip->followers[index];
  bool was_clock = follower->clock;
  bool was_data = follower->data;
  follower->clock = level_of(chip, bus->clock);
  follower->data = level_of(chip, bus->data);
  if (was_clock && follower->clock && was_data != follower->data) {  // START or STOP
    follower->started = !follower->data;
    follower->sending = false;
    follower->bits = 0;
    if (follower->started) i2c_start(chip, &follower->transfer);
  } else if (follower->started && follower->clock != was_clock) {
    if (follower->clock) clock_rose(chip, follower);
    else clock_fell(chip, bus, follower);
  }
}
