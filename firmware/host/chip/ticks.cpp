// Runs setup() and loop(), and says where ticks end. docs/ticks.md gives the rules.
#include <set>

#include "task.h"

namespace host {

bool setupHasReturned, hasUnansweredRead;

static const Time SHORTEST_PASS = MS;
static const Time PATIENCE = 5 * SECOND;  // after which a pass with no buttons to read is taken for a loop of its own
static const int READS_IN_A_WAIT = 256;   // of buttons, with nothing sent to a panel

static Time tickStart, passStart, lastWait;
static bool hasWaited, inOwnLoop, betweenPasses, isIdle;
static int quietReads;
static uint64_t idleSpell;
static std::set<std::pair<int, void *>> readsSoFar, readsBeforeWait;

static bool ticksArePasses() { return !given.slice && !given.linked; }
static bool isInPass() { return ticksArePasses() && current == loopTask && !inHandler && !betweenPasses; }

static void endTick() {
  tickStart = lastWait = now;
  quietReads = 0;
  hasWaited = false;
  tickEnded();
}

static void endSlice() {
  at(now + given.slice, endSlice);
  tickEnded();
}

void startTicks() {
  tickStart = passStart = lastWait = now;
  if (given.slice && !given.linked) at(now + given.slice, endSlice);
}

void noteWait() {
  if (!isInPass()) return;
  if (!hasWaited || readsBeforeWait.size() != readsSoFar.size()) readsBeforeWait = readsSoFar;
  hasWaited = true;
  lastWait = now;
  if (given.controls || (!inOwnLoop && now - passStart < PATIENCE)) return;
  inOwnLoop = true;
  endTick();
}

void noteWaited() {
  if (now - tickStart >= SHORTEST_PASS / 2) noteWait();
}

void noteTraffic() {
  hasUnansweredRead = false;
  quietReads = 0;
  lastWait = now;
}

// Reading the clock for a millisecond, with nothing sent, is a wait.
static void noteClockRead() {
  if (now - lastWait >= MS) noteWait();
}

void noteButtonRead(int pin, void *place) {
  hasUnansweredRead = setupHasReturned;
  if (!isInPass()) return;
  if (++quietReads == READS_IN_A_WAIT) {
    waitUntil(tickStart + SHORTEST_PASS);
    noteWait();
  }
  if (hasWaited && (inOwnLoop || readsBeforeWait.count({pin, place}))) {
    inOwnLoop = true;
    endTick();
  }
  if (!inOwnLoop) readsSoFar.insert({pin, place});
}

// While loop() cannot go on until something wakes it, ticks are those of an empty loop().
static void tickWhileIdle() {
  at(now + (given.pass ? given.pass : SHORTEST_PASS), [spell = idleSpell] {
    if (spell != idleSpell) return;
    tickWhileIdle();
    endTick();
  });
}

void noteIdle(bool idle) {
  if (idle == isIdle || !ticksArePasses()) return;
  isIdle = idle;
  idleSpell++;
  if (idle) tickWhileIdle();
}

static void endPass() {
  betweenPasses = true;
  if (ticksArePasses()) {
    if (!given.pass) waitUntil(tickStart + SHORTEST_PASS);
    endTick();
    if (given.pass) waitUntil(std::max(passStart + given.pass, now - (now - bootTime) % MS));
  } else if (!given.linked && tasks.size() > 1) {
    spend(10 * CALL);  // an empty loop() beside busy tasks need not come round every microsecond
  }
  spend(CALL);
  passStart = now - (now - bootTime) % (given.pass ? MS : 1);
  readsSoFar.clear();
  readsBeforeWait.clear();
  inOwnLoop = hasWaited = betweenPasses = false;
}

void runSketch() {
  setup();
  passStart = now - (now - bootTime) % MS;
  setupHasReturned = true;
  for (;;) {
    endPass();
    loop();
  }
}

}  // namespace host

extern "C" void rigLinkTickEnded() { host::tickEnded(); }

int64_t esp_timer_get_time() {
  host::spend(host::CALL);
  host::noteClockRead();
  return (host::now - host::bootTime) / host::US;
}

unsigned long micros() { return esp_timer_get_time(); }
unsigned long millis() { return esp_timer_get_time() / 1000; }
void delay(uint32_t ms) { vTaskDelay(ms); }
void delayMicroseconds(uint32_t us) { host::spend(us * host::US); }
void yield() { host::spend(host::CALL); }
