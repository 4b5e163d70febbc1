// Once a sketch uses RigLink, this file stands in front of the system's <avr/io.h> for the sketch and all its
// libraries, which the Arduino builder compiles with one include path. That is how RigLink needs no build flags.
#include_next <avr/io.h>

#ifdef __cplusplus
#include "../riglink/avr/Hooks.h"
#endif
