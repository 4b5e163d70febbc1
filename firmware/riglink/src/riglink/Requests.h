// Answers the rig's requests. docs/protocol.md is the specification.
#pragma once

#include "Dump.h"
#include "Pattern.h"
#include "Run.h"

namespace rigLink {

const uint32_t HOLD_AT_BOOT = 0x48474952;
static RIGLINK_SURVIVES_REBOOT uint32_t bootOrder;

__attribute__((noinline)) inline void describe() {
  const Screen screen = rigLinkSketchScreen();
  const Buttons all = rigLinkSketchButtons();
  Reply reply(replyTo(Kind::Hello), lastId);
  frame::put(PROTOCOL_VERSION);
  frame::put(screen.width);
  frame::put(screen.height);
  frame::put((uint8_t)screen.format);
  frame::put(all.heldLevel);
  frame::put((uint8_t)CAN_TAP);
  frame::putLine(rigLinkSketchButtonNames());
  frame::putLine(rigLinkSketchEventNames ? rigLinkSketchEventNames() : nullptr);
  frame::putLine(rigLinkSketchSettingNames ? rigLinkSketchSettingNames() : nullptr);
  frame::putBytes(all.pins, all.count);
  int32_t value;
  for (uint8_t i = 0; rigLinkSketchSetting && rigLinkSketchSetting(i, value, false); i++) frame::put((uint32_t)value);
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

__attribute__((noinline)) inline void start(const Request &request) {
  world.seed = request.body<uint32_t>(0);
  rigClock::ms = request.body<uint32_t>(4);
  const uint8_t FIRST_PIN = 11;
  for (uint8_t i = 0; i < PANEL_PINS; i++) tap::pins[i].choose(request.body<uint8_t>(FIRST_PIN + i));
  tap::resetPin = request.body<uint8_t>(FIRST_PIN + RESET_SLOT);
  run::begin(0, request.body<uint16_t>(8), request.body<uint8_t>(10));
  world.phase = Phase::Setup;
}

// Each answer is a function of its own, since an AVR's stack has room for only one at a time.
__attribute__((noinline)) inline void repeatReport(Kind kind) {
  ScreenCheck none;
  run::report(kind, none);
}

__attribute__((noinline)) inline void identify() {
  Reply reply(replyTo(Kind::Identify), lastId);
  frame::putLine(F(__VERSION__));
  port::identify(frame::putBytes);
}

__attribute__((noinline)) inline bool setValue(uint8_t index, int32_t value) {
  if (!rigLinkSketchSetting || !rigLinkSketchSetting(index, value, true)) return false;
  Reply reply(replyTo(Kind::Value), lastId);
  frame::put((uint32_t)value);
  return true;
}

__attribute__((noinline)) inline bool sendDump(uint32_t offset) {
  const Screen screen = rigLinkSketchScreen();
  if (!(findings & HAS_DRAWN) || offset >= screen.size()) return false;
  Reply reply(replyTo(Kind::Dump), lastId);
  dump::put(screen, offset);
  return true;
}

__attribute__((noinline)) inline bool paint(const Request &request, bool repeated) {
  const Pattern pattern = request.body<Pattern>(0);
  const Screen screen = rigLinkSketchScreen();
  if (pattern.grain >= 16) return false;
  const bool able = rigLinkSketchCanSend() && screen.bytes;
  if (able && !repeated) pattern.paint(screen);
  Reply reply(replyTo(Kind::Paint), lastId);
  frame::put((uint8_t)able);
  return true;
}

__attribute__((noinline)) inline void sendMemory() {
  Reply reply(replyTo(Kind::Memory), lastId);
  port::measureRam(frame::putBytes);
}

// Acts on a request within a run, and says whether the sketch should now go on.
// A repeated request has the id of the last one. It is answered again, and moves nothing.
inline bool obey(const Request &request) {
  const bool repeated = request.id() == lastId;
  if (world.phase == Phase::Free || !(repeated || request.id() == lastId + 1)) {
    Reply(Kind::Stranger, request.id());
    return false;
  }
  lastId = request.id();
  const Kind kind = request.kind();
  const uint8_t size = request.bodySize();
  const bool held = world.phase == Phase::Held;
  bool understood = true;

  if ((kind == Kind::Start || kind == Kind::Run) && repeated) {
    repeatReport(kind);
  } else if (kind == Kind::Start && size == 14 && held) {
    start(request);
    return true;
  } else if (kind == Kind::Run && size == 5 && !held) {
    run::begin(request.body<uint16_t>(0), request.body<uint16_t>(2), request.body<uint8_t>(4));
    return true;
  } else if (kind == Kind::Identify) {
    identify();
  } else if (kind == Kind::Value && size == 5 && held) {
    understood = setValue(request.body<uint8_t>(0), request.body<int32_t>(1));
  } else if (kind == Kind::Dump && size == 4) {
    understood = sendDump(request.body<uint32_t>(0));
  } else if (kind == Kind::Paint && size == sizeof(Pattern) && !held) {
    understood = paint(request, repeated);
  } else if (kind == Kind::Memory && !held) {
    sendMemory();
  } else {
    understood = false;
  }
  if (!understood) {
    Reply reply(Kind::Refusal, lastId);
    frame::putLine(F("bad request"));
  }
  return false;
}

// Answers requests until the sketch should go on. With no rig in control, it listens for `listenMs` at most.
__attribute__((noinline)) inline void serve(uint16_t listenMs, bool fresh) {
  Request request;
  while (request.receive(world.phase == Phase::Free ? listenMs : 0)) {
    if (request.kind() == Kind::Hello) {
      hello(request.id(), fresh && world.phase == Phase::Free);
    } else if (request.kind() == Kind::Bye) {
      Reply(replyTo(Kind::Bye), request.id());
      if (world.phase != Phase::Free) port::reboot();
    } else if (obey(request)) {
      return;
    }
  }
}

}  // namespace rigLink
