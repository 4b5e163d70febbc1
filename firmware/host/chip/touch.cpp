// Touch pads. The readings are typical of a bare wire; a real pad's depend on its size.
#include "task.h"

using namespace host;

static const touch_value_t UNTOUCHED = 75, TOUCHED = 10;
static const Time TOUCH_MEASUREMENT = MS / 2, TOUCH_PERIOD = 28 * MS;  // by the core's default cycles

static touch_value_t measurePad(uint8_t pin) {
  noteRead(only(pin), true);
  return drivenOutside & only(pin) ? TOUCHED : UNTOUCHED;
}

touch_value_t touchRead(uint8_t pin) {
  if (only(pin) & given.controls) noteButtonRead(pin, __builtin_return_address(0));
  spend(given.pass ? CALL : TOUCH_MEASUREMENT);
  return measurePad(pin);
}

// The handler is called after each measurement that is under the threshold.
static void watchPad(uint8_t pin, void (*handler)(), touch_value_t threshold) {
  if (measurePad(pin) < threshold) interrupt(handler);
  at(now + TOUCH_PERIOD, [=] { watchPad(pin, handler, threshold); });
}

void touchAttachInterrupt(uint8_t pin, void (*handler)(), touch_value_t threshold) {
  runningTimers++;
  watchPad(pin, handler, threshold);
}
