// Buttons, the panel's pins, and analog inputs.
#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>

#include "bridge.h"

enum { PIN, DDR, PORT };  // each port's registers, in order
enum { EIMSK = 0x3D, PCICR = 0x68, PCMSK0, PCMSK1, PCMSK2, ADLAR = 0x20 };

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

static uint32_t interrupting_pins(const avr_t *avr) {
  const uint8_t *data = avr->data, groups = data[PCICR];
  return (data[EIMSK] & 3) << 2 | (groups & 4 ? data[PCMSK2] : 0) | (groups & 1 ? data[PCMSK0] << 8 : 0) |
         (groups & 2 ? data[PCMSK1] << 16 : 0);
}

static uint8_t read_pins(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  int shift = address == PORTS[0].base ? 0 : address == PORTS[1].base ? 8 : 16;
  if (chip->shared.buttons >> shift & 0xFF) check_buttons(chip, 0xFFu << shift), note_read(chip);
  uint8_t inputs = (chip->shared.buttons | panel_pins(chip)) >> shift & ~avr->data[address + DDR];
  uint32_t levels = chip->shared.levels | (panel_pins(chip) & ~pulled_down(chip));
  return (avr->data[address + PORT] & ~inputs) | (levels >> shift & inputs);
}

static void write_port(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  chip->stock[address].write(avr, address, value, chip->stock[address].param);
  uint32_t before = chip->outputs;
  chip->outputs = all_ports(avr, PORT) | (panel_pins(chip) & ~all_ports(avr, DDR));
  if (chip->outputs != before) panel_pins_changed(chip, before);
}

// Tell simavr of the buttons' levels, for its pin interrupts.
EXPORT void chip_set_levels(Chip *chip, uint32_t levels) {
  avr_t *avr = chip->avr;
  chip->shared.levels = levels;
  check_buttons(chip, interrupting_pins(avr));
  // simavr polls a low pin on every cycle, even for an interrupt that is off.
  for (int i = 0; i < 2; i++) avr_extint_set_strict_lvl_trig(avr, i, avr->data[EIMSK] >> i & 1);
  for (int port = 0; port < 3; port++) {
    uint8_t buttons = chip->shared.buttons >> 8 * port, high = levels >> 8 * port & buttons;
    if (!buttons) continue;
    char name = PORTS[port].name;
    avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(name), &(avr_ioport_external_t){.mask = buttons, .value = high});
    avr_irq_t *pins = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(name), 0);
    for (int bit = 0; bit < 8; bit++)
      if (buttons >> bit & 1) avr_raise_irq(pins + bit, high >> bit & 1);
  }
}

static uint8_t read_analog(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  int channel = avr->data[ADMUX] & 15;
  if (address == ADCL && chip->shared.analog_buttons >> channel & 1) note_read(chip);
  uint16_t reading = chip->shared.analog[channel] << (avr->data[ADMUX] & ADLAR ? 6 : 0);
  return address == ADCL ? reading : reading >> 8;
}

void reset_pins(Chip *chip) {
  chip->outputs = panel_pins(chip);
  chip->shared.driven = chip->shared.floating = 0;
  for (int port = 0; port < 3; port++) {
    avr_irq_t *pins = avr_io_getirq(chip->avr, AVR_IOCTL_IOPORT_GETIRQ(PORTS[port].name), 0);
    for (int bit = 0; bit < 8; bit++) pins[bit].flags |= IRQ_FLAG_INIT;  // or a level from before would be filtered
  }
  chip_set_levels(chip, chip->shared.levels);
}

void attach_pins(Chip *chip) {
  for (int port = 0; port < 3; port++) {
    on_read(chip, PORTS[port].base + PIN, read_pins);
    for (int offset = PIN; offset <= PORT; offset++) on_write(chip, PORTS[port].base + offset, write_port);
  }
  on_read(chip, ADCL, read_analog), on_read(chip, ADCH, read_analog);
}
