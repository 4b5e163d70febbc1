// External and pin change interrupts. They follow a pin's level whatever drives it, and flag it even while masked.
#include "internal.h"

// A low level has no flag: it asks for the interrupt for as long as it lasts.
static void follow_level(Peripherals *p, int number) {
  __auto_type external = &p->pin_interrupts.external[number];
  bool by_level = field_value(p, &external->sense) == SENSE_LOW;
  if (by_level) set_bit(p, external->flag, false);
  request_interrupt(p, external->vector, by_level && !has_pin(p->levels, external->pin));
}

static void external_pin_changed(Peripherals *p, int number) {
  __auto_type external = &p->pin_interrupts.external[number];
  int sense = field_value(p, &external->sense);
  int edge = has_pin(p->levels, external->pin) ? SENSE_RISING : SENSE_FALLING;
  if (sense == SENSE_LOW) follow_level(p, number);
  else if (external->needs_clock && p->sleep.clock_stopped) return;
  else if (sense == SENSE_CHANGE || sense == edge) raise_flag(p, external->flag);
}

static void add_masked_pins(const Peripherals *p, int number, uint8_t *ports) {
  __auto_type group = &p->pin_interrupts.groups[number];
  uint8_t mask = group->mask == ABSENT ? 0 : p->avr->data[group->mask];
  for (int bit = 0; mask >> bit; bit++)
    if (mask >> bit & 1) add_pin(ports, group->pins[bit]);
}

static void interrupt_pins_changed(Peripherals *p, int port, uint8_t changed) {
  PinInterrupts *unit = &p->pin_interrupts;
  for (int number = 0; number < EXTERNAL_INTERRUPTS; number++)
    if (is_among(unit->external[number].pin, port, changed)) external_pin_changed(p, number);
  for (int number = 0; number < PIN_CHANGE_GROUPS; number++) {
    uint8_t masked[IO_PORTS] = {0};
    add_masked_pins(p, number, masked);
    if (masked[port] & changed) raise_flag(p, unit->groups[number].flag);
  }
}

void port_changed(Peripherals *p, int port, uint8_t levels) {
  uint8_t changed = p->levels[port] ^ levels;
  p->levels[port] = levels;
  uint8_t heard = changed & ~p->ports.deaf[port];
  if (heard & p->pin_interrupts.sensed[port]) interrupt_pins_changed(p, port, heard);
  if (heard & p->timer_inputs[port]) timer_pins_changed(p, port, heard);
  if (is_among(p->comparator.plus, port, changed) || is_among(p->comparator.minus, port, changed)) analog_changed(p);
}

uint8_t interrupting_pins(const Peripherals *p, int port) {
  const PinInterrupts *unit = &p->pin_interrupts;
  uint8_t pins[IO_PORTS] = {0};
  if (!unit->sensed[port]) return 0;
  for (int number = 0; number < EXTERNAL_INTERRUPTS; number++)
    if (is_set(p, unit->external[number].enable)) add_pin(pins, unit->external[number].pin);
  for (int number = 0; number < PIN_CHANGE_GROUPS; number++)
    if (is_set(p, unit->groups[number].enable)) add_masked_pins(p, number, pins);
  return pins[port];
}

void pin_interrupts_written(Peripherals *p, int address, uint8_t value) {
  PinInterrupts *unit = &p->pin_interrupts;
  update_timer_outputs(p);  // so that edges from before are not taken for new ones
  uint8_t sensed[IO_PORTS] = {0};
  for (int number = 0; number < EXTERNAL_INTERRUPTS; number++) {
    __auto_type external = &unit->external[number];
    if (external->pin == ABSENT) continue;
    follow_level(p, number);
    if (is_set(p, external->enable) || field_value(p, &external->sense) != SENSE_LOW) add_pin(sensed, external->pin);
  }
  for (int number = 0; number < PIN_CHANGE_GROUPS; number++) add_masked_pins(p, number, sensed);
  if (!memcmp(unit->sensed, sensed, sizeof sensed)) return;
  memcpy(unit->sensed, sensed, sizeof sensed);
  retime_timers(p);
}

void attach_pin_interrupts(Peripherals *p) {
  for (int number = 0; number < EXTERNAL_INTERRUPTS; number++) {
    __auto_type external = &p->pin_interrupts.external[number];
    external->pin = fact(p, "INT%d_pin", number);
    external->sense = find_field(p, UNIT_PINS, "ISC%d", number);
    external->enable = find_bit(p, UNIT_PINS, "INT%d", number);
    external->flag = fact(p, "INTF%d", number);
    external->vector = fact(p, "INT%d_vect", number);
    external->needs_clock = fact(p, "edge_needs_clock.%d", number) != ABSENT;
  }
  for (int number = 0; number < PIN_CHANGE_GROUPS; number++) {
    __auto_type group = &p->pin_interrupts.groups[number];
    group->mask = find_register(p, UNIT_PINS, "PCMSK%d", number);
    group->enable = fact(p, "PCIE%d", number);
    group->flag = fact(p, "PCIF%d", number);
    for (int bit = 0; bit < 8; bit++) group->pins[bit] = fact(p, "PCMSK%d_pin", 8 * number + bit);
  }
}
