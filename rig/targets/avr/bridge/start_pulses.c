// Notices firmware that asks a DHT for a reading on a pin where there is no part: it holds the pin low for the length
// of a start pulse (AM2302 manual, "single-bus communication timing"), lets go, and then polls that one pin.
#include "bridge.h"

enum { SHORTEST_US = 800, LONGEST_US = 30000, ANSWER_US = 1000, POLLS = 20 };

static uint64_t cycles_in(const Chip *chip, int microseconds) { return millisecond(chip) * microseconds / 1000; }

// The chip has begun, or ceased, to pull these pins down.
void note_pulls(Chip *chip, int port, uint8_t moved, uint8_t low) {
  const Wiring *wiring = &chip->shared.wiring;
  StartPulse *pulse = &chip->shared.pins.start_pulse;
  moved &= ~(wiring->watched[port] | wiring->controls[port] | chip->bus_pins[port]);
  for (; moved; moved &= moved - 1) {
    int bit = __builtin_ctz(moved);
    uint64_t *fell = &pulse->fell[8 * port + bit];
    uint64_t length = chip->avr->cycle - *fell;
    if (low >> bit & 1) {
      *fell = chip->avr->cycle;
    } else if (length >= cycles_in(chip, SHORTEST_US) && length <= cycles_in(chip, LONGEST_US)) {
      pulse->pin = 8 * port + bit;
      pulse->answer_by = chip->avr->cycle + cycles_in(chip, ANSWER_US);
      pulse->polls = 0;
    }
  }
}

// The firmware has read these pins of a port.
void note_poll(Chip *chip, int port, uint8_t wanted) {
  PinUse *pins = &chip->shared.pins;
  StartPulse *pulse = &pins->start_pulse;
  if (chip->avr->cycle >= pulse->answer_by || !wanted || wanted != bit_in_port(pulse->pin, port)) return;
  if (!has_pin(pins->outputs, pulse->pin) && ++pulse->polls == POLLS) log_record(chip, UNANSWERED_PULSE, pulse->pin);
}
