// Sketches and libraries include this. What they need of it is in driver/gpio.h.
#include <driver/gpio.h>
