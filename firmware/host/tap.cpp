// Tells the rig what leaves the chip on its buses, and where each tick ends.
#include <Arduino.h>
#include <unistd.h>

#include "host.h"

static const size_t HEAD = 5;
static uint8_t queue[1 << 16];
static size_t used, last;  // `last` is where the newest record starts

void host::flushTap() {
  for (size_t sent = 0; sent < used;) sent += max<ssize_t>(0, write(wiring.tap, queue + sent, used - sent));
  used = 0;
}

void host::tap(Record kind, const void *bytes, size_t count) {
  for (size_t done = 0, piece; done < count; done += piece) {
    if (used + HEAD + count - done > sizeof queue) flushTap();
    if (!used || queue[last] != kind || kind == PANEL_I2C) {
      queue[last = used] = kind;
      used += HEAD;
    }
    piece = min(count - done, sizeof queue - used);
    memcpy(queue + used, static_cast<const uint8_t *>(bytes) + done, piece);
    used += piece;
    uint32_t size = used - last - HEAD;
    memcpy(queue + last + 1, &size, sizeof size);
  }
}

extern "C" void rigLinkTickEnded() { host::tap(host::TICK_ENDED); }
