// Serves the firmware's reads of its pins, and notes which it relies on.
#include "bridge.h"
#include "opcodes.h"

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

// The bits that the firmware keeps of the port that it is reading, where its next instructions show that.
static uint8_t bits_wanted(const avr_t *avr) {
  uint16_t load = opcode_at(avr, avr->pc);
  if (is_cbi_or_sbi(load)) return 0;  // which simavr makes read too
  if (is_sbic_or_sbis(load)) return 1 << (load & 7);
  int loaded = first_register(load);
  uint32_t after = avr->pc + (is_lds(load) ? 4 : 2);
  uint16_t next = opcode_at(avr, after);
  if (is_andi(next) && (first_register(next) | 16) == loaded) return constant_of(next);
  bool by_pointer = !is_lds(load) && !is_in(load);  // as digitalRead() does it
  int mask = first_register(next);
  if (is_mov(next) && mask != loaded && second_register(next) != loaded) {  // gcc 14 may copy the mask first
    uint16_t test = opcode_at(avr, after + 2);
    bool masks = is_and(test) && first_register(test) == mask && second_register(test) == loaded;
    return masks && by_pointer ? avr->data[second_register(next)] : WHOLE_PORT;
  }
  if (!is_and(next) || mask == second_register(next)) return WHOLE_PORT;
  if (first_register(next) == loaded) return avr->data[second_register(next)];
  return second_register(next) == loaded && by_pointer ? avr->data[mask] : WHOLE_PORT;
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
  note_poll(chip, port, wanted);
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
