#include <Arduino.h>
#include <unistd.h>

#include "host.h"

static const int PINS = 40, FIRST_INPUT_ONLY = 34;
static uint8_t modes[PINS];
volatile uint32_t hostOutputs[2], hostInputs[2];

static bool isSet(int pin) { return hostOutputs[digitalPinToPort(pin)] & digitalPinToBitMask(pin); }

bool host::drivesLow(int pin) { return pin >= 0 && pin < FIRST_INPUT_ONLY && modes[pin] == OUTPUT && !isSet(pin); }

static void noteReset(int pin) {
  if (pin == host::wiring.reset && host::drivesLow(pin)) host::tap(host::PANEL_RESET);
}

void pinMode(uint8_t pin, uint8_t mode) {
  if (pin >= PINS || modes[pin] == mode) return;
  modes[pin] = mode;
  const uint8_t record[] = {pin, mode};
  host::tap(host::PIN_MODE, record, sizeof record);
  noteReset(pin);
}

void digitalWrite(uint8_t pin, uint8_t level) {
  if (pin >= PINS) return;
  if (isSet(pin) != (level != LOW)) hostOutputs[digitalPinToPort(pin)] ^= digitalPinToBitMask(pin);
  noteReset(pin);
}

int digitalRead(uint8_t pin) {
  if (pin >= PINS) return LOW;
  if (modes[pin] == OUTPUT) return isSet(pin);
  char outside = 0;
  if (pread(host::wiring.levels, &outside, 1, pin) == 1 && outside) return outside == 'H';
  return modes[pin] == INPUT_PULLUP;
}
