#include <Arduino.h>
#include <poll.h>
#include <unistd.h>

#include "host.h"

HardwareSerial Serial;

static uint8_t received[256];
static int receivedCount, readCount;
static bool starved;  // the sketch has just asked for a byte, and found none

static void receive(int waitMs) {
  Serial.flush();
  pollfd input = {STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, waitMs) <= 0) return;
  receivedCount = max<ssize_t>(0, read(STDIN_FILENO, received, sizeof received));
  readCount = 0;
}

int HardwareSerial::available() {
  if (open_ && readCount == receivedCount) receive(0);
  starved = readCount == receivedCount;
  return receivedCount - readCount;
}

int HardwareSerial::read() { return available() ? received[readCount++] : -1; }

// The tap goes first, so that the rig has a tick's pixels by the time that it hears of the tick.
void HardwareSerial::flush() {
  host::flushTap();
  fflush(stdout);
}

// A sketch that polls the port and yields is waiting for the rig, and need not burn a core meanwhile.
void yield() {
  if (starved && Serial) receive(1);
  starved = false;
}
