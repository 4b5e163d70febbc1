// Works out the level of each pin from all that drives it, and tells whatever follows it.
#include "bridge.h"

// What drives the pins of a port, strongest first. A pin that nothing drives reads low.
enum Drive { LOW, HIGH, PULLED_DOWN, PULLED_UP, DRIVES };

static bool has_port(const Chip *chip, int port) { return chip->port_base[port] >= 0; }

int port_at(const Chip *chip, int address) {
  int port = 0;
  while (!has_port(chip, port) || (unsigned)(address - chip->port_base[port]) > PORT_OFFSET) port++;
  return port;
}

// Fill `drives`, and return the port's outputs.
static uint8_t find_drives(Chip *chip, int port, uint8_t drives[DRIVES]) {
  const Wiring *wiring = &chip->shared.wiring;
  const Peripherals *p = &chip->peripherals;
  const uint8_t *registers = chip->avr->data + chip->port_base[port];
  uint8_t outputs = registers[DDR_OFFSET];
  uint8_t levels = (registers[PORT_OFFSET] & ~p->overridden[port]) | (p->override_levels[port] & p->overridden[port]);
  if (twi_enabled(chip)) outputs &= ~(bit_in_port(chip->spec.sda, port) | bit_in_port(chip->spec.scl, port));
  if (chip->usi.base >= 0) drive_usi_pins(chip, port, &outputs, &levels);
  chip->shared.pins.pulled_up[port] = p->ports.pull_ups_off ? 0 : registers[PORT_OFFSET] & ~registers[DDR_OFFSET];
  drives[LOW] = (outputs & ~levels) | (~outputs & (wiring->low[port] | chip->held_by_devices[port]));
  drives[HIGH] = (outputs & levels) | (~outputs & wiring->high[port]);
  drives[PULLED_DOWN] = wiring->pull_downs[port];  // which beats the chip's own, of some 35 kilohms
  drives[PULLED_UP] = wiring->pull_ups[port] | chip->shared.pins.pulled_up[port];
  return outputs;
}

static uint8_t strongest(const uint8_t drives[DRIVES]) {
  return ~drives[LOW] & (drives[HIGH] | (drives[PULLED_UP] & ~drives[PULLED_DOWN]));
}

static void follow_buses(Chip *chip, int port, uint8_t changed) {
  const Wiring *wiring = &chip->shared.wiring;
  for (int i = 0; i < wiring->bus_count; i++) {
    if (wiring->buses[i].is_spi) follow_spi(chip, i, changed & wiring->buses[i].selects[port]);
    else follow_i2c(chip, i);
  }
}

static void set_levels(Chip *chip, int port, uint8_t levels, uint8_t outputs) {
  const Wiring *wiring = &chip->shared.wiring;
  PinUse *pins = &chip->shared.pins;
  uint8_t changed = levels ^ pins->levels[port];
  uint8_t told = changed | (outputs ^ pins->outputs[port]);
  uint8_t low = outputs & ~levels;
  uint8_t pulled = low ^ (pins->outputs[port] & ~pins->levels[port]);
  if (pulled & ~chip->bus_pins[port]) note_pulls(chip, port, pulled, low);
  pins->levels[port] = levels;
  pins->outputs[port] = outputs;
  if (told & wiring->watched[port]) log_pins(chip);
  if (told & wiring->urgent[port]) stop_soon(chip, LOGGED);
  if (!changed) return;
  port_changed(&chip->peripherals, port, levels);
  if (changed & outputs & wiring->drawing[port]) note_drawing(chip);
  if (chip->usi.base >= 0) follow_usi(chip);
  if (changed & chip->bus_pins[port]) follow_buses(chip, port, changed);
}

// Closed switches, such as a keypad's, carry each drive to the inputs that they join.
static void update_joined_ports(Chip *chip) {
  const Wiring *wiring = &chip->shared.wiring;
  uint8_t drives[PORTS][DRIVES] = {0};
  Pins outputs = {0};
  for (int port = 0; port < PORTS; port++)
    if (has_port(chip, port)) outputs[port] = find_drives(chip, port, drives[port]);
  for (int round = 0; round < wiring->switch_count; round++) {
    for (int end = 0; end < 2 * wiring->switch_count; end++) {
      int from = wiring->switches[end / 2][end % 2];
      int to = wiring->switches[end / 2][1 - end % 2];
      for (int drive = 0; drive < DRIVES && !has_pin(outputs, to); drive++)
        drives[to / 8][drive] |= (drives[from / 8][drive] >> from % 8 & 1) << to % 8;
    }
  }
  for (int port = 0; port < PORTS; port++)
    if (has_port(chip, port)) set_levels(chip, port, strongest(drives[port]), outputs[port]);
}

// Following a bus may move a pin in turn, as when a device acknowledges. That is dealt with once this change has been.
void update_port(Chip *chip, int port) {
  chip->ports_to_update |= 1 << port;
  if (chip->updating_ports) return;
  chip->updating_ports = true;
  while (chip->ports_to_update) {
    port = __builtin_ctz(chip->ports_to_update);
    chip->ports_to_update &= ~(1 << port);
    if (chip->shared.wiring.switch_count) {
      update_joined_ports(chip);
    } else {
      uint8_t drives[DRIVES];
      uint8_t outputs = find_drives(chip, port, drives);
      set_levels(chip, port, strongest(drives), outputs);
    }
  }
  chip->updating_ports = false;
}

void on_outputs_changed(Peripherals *p, int port) { update_port(chip_of(p), port); }

// A one that is written to PINx toggles that bit of PORTx.
static void write_port(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  Chip *chip = param;
  int port = port_at(chip, address);
  if (address == chip->port_base[port]) avr->data[address + PORT_OFFSET] ^= value & bits_written(avr);
  else avr->data[address] = value;
  update_port(chip, port);
}

void chip_rewire(Chip *chip) {
  const Wiring *wiring = &chip->shared.wiring;
  memset(chip->bus_pins, 0, PORTS);
  for (const Bus *bus = wiring->buses; bus < wiring->buses + wiring->bus_count; bus++) {
    for (int port = 0; port < PORTS; port++) chip->bus_pins[port] |= bus->selects[port];
    put_pin(chip->bus_pins, bus->clock, true);
    put_pin(chip->bus_pins, bus->data, true);
  }
  chip->open_record = -1;
  analog_changed(&chip->peripherals);
  for (int port = 0; port < PORTS; port++) {
    if (!has_port(chip, port)) continue;
    uint8_t interrupting = interrupting_pins(&chip->peripherals, port);
    watch_port(&chip->peripherals, port, wiring->watched[port]);
    update_port(chip, port);
    chip->shared.pins.interrupting[port] |= interrupting;
    note_modes(chip, port, interrupting);
  }
}

void reset_pins(Chip *chip) {
  memset(&chip->shared.pins, 0, sizeof chip->shared.pins);
  memset(chip->followers, 0, sizeof chip->followers);
  memset(chip->held_by_devices, 0, PORTS);
  chip->shared.log_length = chip->shared.sent_length = 0;
  chip_rewire(chip);
  for (int port = 0; port < PORTS; port++)
    if (has_port(chip, port)) port_changed(&chip->peripherals, port, chip->shared.pins.levels[port]);
  log_pins(chip);
}

void attach_pins(Chip *chip) {
  for (int port = 0; port < PORTS; port++) {
    int base = chip->port_base[port] = fact(&chip->peripherals, "PIN%c", 'A' + port);
    if (base < 0) continue;
    on_read(chip, base, read_port);
    for (int offset = PIN_OFFSET; offset <= PORT_OFFSET; offset++) on_write(chip, base + offset, write_port);
  }
}
