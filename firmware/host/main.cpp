// This comes last in the layer, which is linked before the sketch. So the chip is switched on after the layer's own
// constructors have run, and before the sketch's.
#include "chip/chip.h"

static const struct PowerSwitch {
  PowerSwitch() { host::powerOn(); }
} powerSwitch;

int main() { host::runSketch(); }
