// Once a sketch uses RigLink, this file stands in front of the system's <avr/io.h> for the sketch and all its libraries,
// since the Arduino builder compiles them with one include path. That is how RigLink reaches them with no build flags.
#include_next <avr/io.h>

#ifdef __cplusplus
#include "../riglink/avr/Hooks.h"
#endif
