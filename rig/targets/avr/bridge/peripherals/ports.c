// Settings that reach into the ports from elsewhere: PUD turns every pull-up off, and DIDRn make pins read low.
#include "internal.h"

void ports_written(Peripherals *p, int address, uint8_t value) {
  PortSettings *ports = &p->ports;
  memset(ports->deaf, 0, sizeof ports->deaf);
  for (int number = 0; number < INPUT_DISABLE_REGISTERS; number++) {
    uint8_t disabled = ports->input_disables[number] == ABSENT ? 0 : p->avr->data[ports->input_disables[number]];
    for (int bit = 0; disabled >> bit; bit++)
      if (disabled >> bit & 1) add_pin(ports->deaf, fact(p, "DIDR%d_pin", 8 * number + bit));
  }
  if (ports->pull_ups_off == is_set(p, ports->pull_up_disable)) return;
  ports->pull_ups_off = !ports->pull_ups_off;
  for (int port = 0; port < IO_PORTS; port++)
    if (fact(p, "PIN%c", 'A' + port) != ABSENT) on_outputs_changed(p, port);
}

void reset_ports(Peripherals *p) {
  p->ports.pull_ups_off = false;
  memset(p->ports.deaf, 0, sizeof p->ports.deaf);
}

void attach_ports(Peripherals *p) {
  p->ports.pull_up_disable = find_bit(p, UNIT_PORTS, "PUD");
  for (int number = 0; number < INPUT_DISABLE_REGISTERS; number++)
    p->ports.input_disables[number] = find_register(p, UNIT_PORTS, "DIDR%d", number);
}
