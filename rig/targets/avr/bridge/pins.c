// Buttons, the panel's pins, and analog inputs.
#include "bridge.h"

enum { PIN, DDR, PORT };  // each port's registers, in order

static const struct { char name; int base; } PORTS[] = {{'D', 0x29}, {'B', 0x23}, {'C', 0x26}};

static uint32_t all_ports(const avr_t *avr, int offset) {
  const uint8_t *data = avr->data + offset;
  return data[PORTS[0].base] | data[PORTS[1].base] << 8 | data[PORTS[2].base] << 16;
}

// Note how the buttons among these pins are set up, now that the firmware relies on them.
void check_buttons(Chip *chip, uint32_t pins) {
  Shared *shared = &chip->shared;
  pins &= shared->buttons;
  shared->driven = (shared->driven & ~pins) | (pins & all_ports(chip->avr, DDR));
  shared->floating = (shared->floating & ~pins) | (pins & ~all_ports(chip->avr, PORT));
}

static uint8_t levels_of(Chip *chip, int index) {
  const Peripherals *p = &chip->peripherals;
  const uint8_t *registers = chip->avr->data + PORTS[index].base;
  int shift = 8 * index, port = PORTS[index].name - 'A';
  uint8_t inputs = (chip->shared.buttons | panel_pins(chip)) >> shift & ~registers[DDR];
  uint8_t timed = p->overridden[port] & registers[DDR];
  uint32_t levels = chip->shared.levels | (panel_pins(chip) & ~pulled_down(chip));
  return (registers[PORT] & ~inputs & ~timed) | (p->override_levels[port] & timed) | (levels >> shift & inputs);
}

static void tell_levels(Chip *chip) {
  for (int index = 0; index < 3; index++) port_changed(&chip->peripherals, PORTS[index].name - 'A', levels_of(chip, index));
}

void on_outputs_changed(Peripherals *p, int port) { tell_levels(chip_of(p)); }

static uint8_t read_pins(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  int index = address == PORTS[0].base ? 0 : address == PORTS[1].base ? 1 : 2;
  if (chip->shared.buttons >> 8 * index & 0xFF) check_buttons(chip, 0xFFu << 8 * index), note_read(chip);
  if (chip->peripherals.overridden[PORTS[index].name - 'A']) update_timer_outputs(&chip->peripherals);
  return levels_of(chip, index);
}

static void write_port(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  if ((address - PORTS[1].base) % 3 == PIN) avr->data[address + PORT] ^= value & bits_written(avr);
  else avr->data[address] = value;
  tell_levels(chip);
  uint32_t before = chip->outputs;
  chip->outputs = all_ports(avr, PORT) | (panel_pins(chip) & ~all_ports(avr, DDR));
  if (chip->outputs != before) panel_pins_changed(chip, before);
}

EXPORT void chip_set_levels(Chip *chip, uint32_t levels) {
  chip->shared.levels = levels;
  for (int index = 0; index < 3; index++)
    check_buttons(chip, interrupting_pins(&chip->peripherals, PORTS[index].name - 'A') << 8 * index);
  tell_levels(chip);
  analog_changed(&chip->peripherals);
}

double analog_input(Peripherals *p, int channel) { return chip_of(p)->shared.analog[channel] / 1024.0; }

void on_analog_read(Peripherals *p, int channel) {
  if (chip_of(p)->shared.analog_buttons >> channel & 1) note_read(chip_of(p));
}

void reset_pins(Chip *chip) {
  chip->outputs = panel_pins(chip);
  chip->shared.driven = chip->shared.floating = 0;
  chip_set_levels(chip, chip->shared.levels);
}

void attach_pins(Chip *chip) {
  for (int port = 0; port < 3; port++) {
    on_read(chip, PORTS[port].base + PIN, read_pins);
    for (int offset = PIN; offset <= PORT; offset++) on_write(chip, PORTS[port].base + offset, write_port);
  }
}
