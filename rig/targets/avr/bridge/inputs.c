// Serves the firmware's reads of its pins, and notes which it relies on.
#include "bridge.h"

enum { WHOLE_PORT = 0xFF };

// Note how these pins are set up, now that the firmware relies on them.
void note_modes(Chip *chip, int port, uint8_t mask) {
  PinUse *pins = &chip->shared.pins;
  uint8_t outputs = mask & (pins->outputs[port] ^ pins->used_as_outputs[port]);
  uint8_t pulled_up = mask & (pins->pulled_up[port] ^ pins->used_pulled_up[port]);
  if (outputs || pulled_up || mask & ~pins->used[port]) chip->shared.modes_changed = true;
  pins->used[port] |= mask;
  pins->used_as_outputs[port] ^= outputs;
  pins->used_pulled_up[port] ^= pulled_up;
}

// The bits that the firmware keeps of the port that it is reading, where its next instruction shows that.
static uint8_t bits_wanted(const avr_t *avr) {
  uint16_t load = opcode_at(avr, avr->pc);
  if ((load & 0xFD00) == 0x9800) return 0;                // SBI and CBI, which simavr makes read too
  if ((load & 0xFD00) == 0x9900) return 1 << (load & 7);  // SBIC and SBIS
  bool is_lds = (load & 0xFE0F) == 0x9000;
  bool by_pointer = !is_lds && load >> 12 != 0xB;  // as digitalRead() does it
  uint16_t next = opcode_at(avr, avr->pc + (is_lds ? 4 : 2));
  int loaded = load >> 4 & 31;
  int left = next >> 4 & 31;
  int right = (next >> 5 & 16) | (next & 15);
  if (next >> 12 == 7 && (left | 16) == loaded) return (next >> 4 & 0xF0) | (next & 15);  // ANDI
  if (next >> 10 != 8 || left == right) return WHOLE_PORT;                                // not AND
  if (left == loaded) return avr->data[right];
  return right == loaded && by_pointer ? avr->data[left] : WHOLE_PORT;
}

// This may end the tick, and abandon the instruction.
static void note_input(Chip *chip, uint32_t input, bool is_control) {
  if (is_control) note_read(chip, input);
  if (in_handler(chip)) return;
  note_life(chip);
  if (is_control) chip->shared.life.last_control_read = chip->avr->cycle;
}

uint8_t read_port(avr_t *avr, avr_io_addr_t address, void *param) {
  Chip *chip = param;
  PinUse *pins = &chip->shared.pins;
  int port = port_at(chip, address);
  uint8_t wanted = bits_wanted(avr);
  if (wanted != WHOLE_PORT) pins->read[port] |= wanted;
  note_modes(chip, port, wanted);
  bool is_control = wanted & chip->shared.wiring.controls[port];
  if (wanted & ~chip->bus_pins[port]) note_input(chip, address << 8 | wanted, is_control);
  if (chip->peripherals.overridden[port]) update_timer_outputs(&chip->peripherals);
  return pins->levels[port] & ~chip->peripherals.ports.deaf[port];
}

void on_analog_read(Peripherals *p, int channel) {
  Chip *chip = chip_of(p);
  const Wiring *wiring = &chip->shared.wiring;
  int pin = wiring->analog_pins[channel];
  chip->shared.pins.analog_read |= 1 << channel;
  bool has_button = pin != NO_PIN && has_pin(wiring->controls, pin);
  note_input(chip, channel, has_button || wiring->analog_controls >> channel & 1);
}

double analog_input(Peripherals *p, int channel) {
  const Chip *chip = chip_of(p);
  const Wiring *wiring = &chip->shared.wiring;
  if (wiring->analog[channel] >= 0) return wiring->analog[channel];
  return wiring->analog_pins[channel] != NO_PIN && level_of(chip, wiring->analog_pins[channel]);
}
