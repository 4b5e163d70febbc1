#include <Arduino.h>
#include <unistd.h>

#include "host.h"

static const int PINS = 40, FIRST_INPUT_ONLY = 34;
static uint8_t modes[PINS], outputs[PINS];

bool host::drivesLow(int pin) { return pin >= 0 && pin < FIRST_INPUT_ONLY && modes[pin] == OUTPUT && !outputs[pin]; }

static void change(uint8_t *registers, uint8_t pin, uint8_t value) {
  if (pin < PINS) registers[pin] = value;
  if (pin == host::wiring.reset && host::drivesLow(pin)) host::tap(host::PANEL_RESET);
}

void pinMode(uint8_t pin, uint8_t mode) {
  const uint8_t record[] = {pin, mode};
  if (pin < PINS && modes[pin] != mode) host::tap(host::PIN_MODE, record, sizeof record);
  change(modes, pin, mode);
}

void digitalWrite(uint8_t pin, uint8_t level) { change(outputs, pin, level != LOW); }

int digitalRead(uint8_t pin) {
  if (pin >= PINS) return LOW;
  if (modes[pin] == OUTPUT) return outputs[pin];
  char outside = 0;
  if (pread(host::wiring.levels, &outside, 1, pin) == 1 && outside) return outside == 'H';
  return modes[pin] == INPUT_PULLUP;
}
