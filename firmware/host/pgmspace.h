// Libraries include this. What they need of it is in Arduino.h.
#include "Arduino.h"
