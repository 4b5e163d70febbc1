// Stands in front of the system's <compat/twi.h>, which the Wire library's C driver includes. That driver reads the
// clock once it has begun a write, and then only waits. RigLink uses the wait for its own work on the same bytes.
#include_next <compat/twi.h>

#ifndef __cplusplus
#pragma redefine_extname micros rigLinkTwiMicros
#endif
