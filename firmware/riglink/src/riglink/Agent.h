// Answers the rig's requests, and runs the sketch a tick at a time. docs/protocol.md is the specification.
#pragma once

#include "Dump.h"
#include "Pattern.h"
#include "World.h"

extern "C" __attribute__((weak, noinline, used)) void rigLinkTickEnded() { asm volatile("" ::: "memory"); }

namespace rigLink {

const uint8_t VERSION = 1;
const uint16_t BOOT_LISTEN_MS = 60;  // lets the rig in before a setup() that may never return
const uint16_t LISTEN_MS = 150;      // longer than the rig waits between two tries
const uint16_t LONGEST_RUN_MS = 250;
const uint32_t HOLD_AT_BOOT = 0x48474952;

static RIGLINK_SURVIVES_REBOOT uint32_t bootOrder;
static RIGLINK_SURVIVES_REBOOT uint32_t lastId;

// The run of ticks under way, or the last one.
static struct {
  uint16_t wanted, done, startMs;  // with none wanted, the framebuffer is sent to the panel in place of a tick
  bool drawn;
  uint32_t checksum;
} batch;

inline void refuse(uint32_t id, const __FlashStringHelper *reason) { Reply('!', id).putLine(reason); }

inline void describe() {
  const Screen screen = sketch::screen();
  const Buttons buttons = sketch::buttons();
  Reply reply('h', lastId);
  reply.put(VERSION);
  reply.put(screen.width);
  reply.put(screen.height);
  reply.put(screen.format);
  reply.putLine(sketch::buttonNames());
  reply.putLine(sketch::eventNames ? sketch::eventNames() : nullptr);
  reply.putLine(sketch::settingNames ? sketch::settingNames() : nullptr);
  reply.put(buttons.pins, buttons.count);
  int32_t value;
  for (uint8_t i = 0; sketch::setting && sketch::setting(i, value, false); i++) reply.put(value);
}

inline void report(char kind) {
  if (world.failure) return refuse(lastId, world.failure);
  Reply reply(kind, lastId);
  reply.put(batch.done);
  reply.put(world.held);
  reply.put(batch.drawn);
  reply.put(batch.checksum);
  reply.put(world.clockMs);
  reply.put(world.events, world.eventCount);
}

inline void hello(uint32_t id, bool fresh) {
  const bool repeated = world.phase == Phase::Held && id == lastId;
  lastId = id;
  if (!fresh && !repeated) {
    bootOrder = HOLD_AT_BOOT;
    port::reboot();  // the answer comes from the next boot
  }
  world.phase = Phase::Held;
  describe();
}

// Acts on a request within a run, and says whether the sketch should now go on.
// A repeated request has the id of the last one. It is answered again, and moves nothing.
inline bool obey(const Request &request) {
  const bool repeated = request.id() == lastId;
  if (world.phase == Phase::Free || !(repeated || request.id() == lastId + 1)) {
    Reply('?', request.id());
    return false;
  }
  lastId = request.id();
  const char kind = request.kind();
  const uint8_t size = request.bodySize();
  const bool held = world.phase == Phase::Held;
  int32_t value = 0;

  if ((kind == 'S' || kind == 'R') && repeated) {
    report(kind | 0x20);
  } else if (kind == 'S' && size == 4 && held) {
    world.seed = request.body<uint32_t>(0);
    return true;
  } else if (kind == 'R' && size == 5 && !held) {
    batch.wanted = request.body<uint16_t>(0);
    batch.done = 0;
    batch.startMs = millis();
    world.realTime = request.body<uint8_t>(4);
    world.held = world.realTime ? readRealButtons() : request.body<uint16_t>(2);
    world.eventCount = 0;
    return true;
  } else if (kind == 'V' && size == 5 && held && sketch::setting &&
             sketch::setting(request.body<uint8_t>(0), value = request.body<int32_t>(1), true)) {
    Reply('v', lastId).put(value);
  } else if (kind == 'D' && size == 4 && batch.drawn && request.body<uint32_t>(0) < sketch::screen().size()) {
    Reply reply('d', lastId);
    dump::put(reply, sketch::screen(), request.body<uint32_t>(0));
  } else if (kind == 'P' && size == sizeof(Pattern) && !held && request.body<Pattern>(0).grain < 16) {
    const bool able = sketch::canSend() && sketch::screen().bytes;
    if (able && !repeated) request.body<Pattern>(0).paint(sketch::screen());
    Reply('p', lastId).put(able);
  } else if (kind == 'M' && !held) {
    value = port::leastFreeRam();
    Reply('m', lastId).put(value);
  } else {
    refuse(lastId, F("bad request"));
  }
  return false;
}

// Answers requests until the sketch should go on. With no rig in control, it listens for `listenMs` at most.
__attribute__((noinline)) inline void serve(uint16_t listenMs, bool fresh) {
  Request request;
  while (request.receive(world.phase == Phase::Free ? listenMs : 0)) {
    if (request.kind() == 'H') {
      hello(request.id(), fresh && world.phase == Phase::Free);
    } else if (request.kind() == 'B') {
      Reply('b', request.id());
      if (world.phase != Phase::Free) port::reboot();
    } else if (obey(request)) {
      return;
    }
  }
}

// Checksums the screen if it may have changed, and says whether it has.
inline bool screenIsNew(bool painted = false) {
  if (sketch::screenChanged && !sketch::screenChanged() && !painted) return false;
  const Screen screen = sketch::screen();
  if (!screen.bytes) return false;
  const uint32_t checksum = port::checksum(screen.bytes, screen.size());
  const bool isNew = !batch.drawn || checksum != batch.checksum;
  batch.drawn = true;
  batch.checksum = checksum;
  return isNew;
}

inline void runSetup(void (*sketchSetup)()) {
  port::begin();
  if (bootOrder == HOLD_AT_BOOT) {
    bootOrder = 0;  // any later reboot is one that the rig did not ask for
    hello(lastId, true);
  } else {
    for (const char *at = PSTR("RigLink\r\n"); pgm_read_byte(at); at++) port::write(pgm_read_byte(at));
  }
  serve(BOOT_LISTEN_MS, true);
  if (world.phase == Phase::Held) world.phase = Phase::Setup;
  port::markFreeRam();
  sketchSetup();
  port::resume();
  if (world.phase == Phase::Free) return;

  world.phase = Phase::Ticking;
  screenIsNew();
  rigLinkTickEnded();
  report('s');
  serve(0, false);
}

inline void runLoop(void (*sketchLoop)()) {
  const uint32_t clockBefore = world.clockMs;
  world.clockReads = 0;
  const bool painted = world.phase == Phase::Ticking && !batch.wanted;
  painted ? sketch::send() : sketchLoop();
  if (world.phase == Phase::Free) {
    while (port::available()) {
      if (port::read() == SLIP_END) serve(LISTEN_MS, false);
    }
    return;
  }

  if (world.clockMs == clockBefore) wait(1);
  rigLinkTickEnded();
  batch.done++;
  if (screenIsNew(painted) || world.eventCount || world.failure || batch.done >= batch.wanted ||
      (uint16_t)(millis() - batch.startMs) >= LONGEST_RUN_MS || (world.realTime && readRealButtons() != world.held)) {
    report('r');
    serve(0, false);
  }
}

}  // namespace rigLink
