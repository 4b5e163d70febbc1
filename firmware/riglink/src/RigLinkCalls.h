// Sends a file's input, waits and clock through RigLink. With no rig attached, each call does what it always did.
//
// Under the rig:
//   digitalRead()         of a declared button gives what the rig holds
//   delay()               in loop() returns at once, and moves the clock on; in setup() it waits, off the clock
//   millis(), micros()    are 0 at the end of setup(). A pass of loop() with no delay() takes 1 ms
//   analogRead(A0)        gives the seed, if setup() reads it; otherwise randomSeed() is given it
//
// Files that include neither header, such as libraries, have the same buttons and clock, but their delay() truly waits.
#pragma once

#include "riglink/Calls.h"

#define digitalRead(pin) rigLink::readDigital(pin)
#define analogRead(pin) rigLink::readAnalog(pin)
#define randomSeed(value) rigLink::seedRandom(value)
#define delay(ms) rigLink::wait(ms)
#define millis() rigLink::nowMs()
#define micros() rigLink::nowUs()

#ifdef __AVR__
#define Serial rigLink::console
#endif
