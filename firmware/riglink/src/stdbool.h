// Once a sketch uses RigLink, this file stands in front of the system's <stdbool.h>, which the ESP32 core includes
// before it declares anything. It does for the ESP32 what avr/io.h does for an AVR.
#include_next <stdbool.h>

#if defined(__cplusplus) && defined(ESP32)
#include "riglink/esp32/Hooks.h"
#endif
