// Sketches and libraries include this. What they need of it is in Arduino.h.
#include <Arduino.h>
