// Sends the calls that C++ files make to these functions of the core to RigLink instead. Only the linker's name for
// each changes, so a method that is also called digitalRead() is left alone. C files, as the core is, keep true time.
#pragma once

#define RIGLINK_HOOKED

#pragma redefine_extname digitalRead rigLinkDigitalRead
#pragma redefine_extname digitalWrite rigLinkDigitalWrite
#pragma redefine_extname delay rigLinkDelay
#pragma redefine_extname millis rigLinkMillis
#pragma redefine_extname micros rigLinkMicros
