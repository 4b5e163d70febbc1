// Notices code that runs on and on without calling this layer, and so without letting time pass.
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "task.h"

namespace host {

int runningTimers;

// Counts of basic blocks of the sketch's own code. An ESP32 runs some 30 million a second.
static const uint32_t BLOCKS_PER_LOOK = 1 << 12;
static const uint32_t LOOKS_TO_SPIN = 1 << 10;
static const uint32_t LOOKS_TO_HALT = 1 << 15;
static const int SAMPLE_US = 10000, LONGEST_SILENCE = 500;  // samples, by this computer's processor time

static uint32_t blocksLeft = BLOCKS_PER_LOOK, looks;
static uint64_t callsAtLook;

static bool somethingElseRuns() {
  int others = 0;
  for (Task *task : tasks) others += task != current && !task->deleted;
  return others || runningTimers || hasPinInterrupts();
}

// Handlers and other tasks go on. If they may be what does the work, there is nothing to report.
static void halt(bool othersMayWork) {
  if (masks) passTime(SECOND);
  if (hasUnansweredRead || !othersMayWork) reportPlace(Report::Halted, "", hasUnansweredRead);
  waitUntil(NEVER);
}

// A loop that a handler or another task may end lets them run.
static void lookAtSpin() {
  if (calls != callsAtLook) looks = 0;
  const uint32_t spun = looks + 1;
  const bool awaitsButton = !masks && hasPinInterrupts();
  if (spun >= LOOKS_TO_HALT && !awaitsButton) {
    halt(false);
  } else if (spun >= LOOKS_TO_SPIN && !masks && somethingElseRuns()) {
    const bool ticks = current == loopTask && awaitsButton;
    if (ticks) noteIdle(true);
    spend(MS);
    if (ticks) noteIdle(false);
  }
  looks = spun;  // whatever other tasks did meanwhile
  callsAtLook = calls;
}

// It is kept out of line, so that most blocks cost only a count.
__attribute__((noinline)) static void noteBlock(void *place) {
  if (coverage) countBlock(place);
  if (blocksLeft) return;
  blocksLeft = BLOCKS_PER_LOOK;
  lookAtSpin();
}

// Whether the processor is at a jump to itself, which is what `for (;;);` becomes. That has no block to count.
static bool jumpsToItself(const mcontext_t &registers) {
#if defined(__x86_64__)
  interruptedAt = reinterpret_cast<void *>(registers.gregs[REG_RIP]);
  return !memcmp(interruptedAt, "\xEB\xFE", 2);
#elif defined(__aarch64__)
  interruptedAt = reinterpret_cast<void *>(registers.pc);
  return *static_cast<uint32_t *>(interruptedAt) == 0x14000000;
#else
  return false;
#endif
}

// Libraries' blocks are not counted either, so any other loop in one is caught by the processor time that it takes.
static void onSample(int, siginfo_t *, void *context) {
  static uint64_t callsBefore;
  static int silentSamples;
  if (jumpsToItself(static_cast<ucontext_t *>(context)->uc_mcontext)) return halt(somethingElseRuns());
  pollfd orders = {STDIN_FILENO, 0, 0};
  if (poll(&orders, 1, 0) > 0) _exit(0);  // the rig has gone
  silentSamples = calls == callsBefore ? silentSamples + 1 : 0;
  callsBefore = calls;
  if (silentSamples == LONGEST_SILENCE) fail(Report::Stuck, "it has computed for seconds without a call to the core");
}

void watchForHangs() {
  struct sigaction action = {};
  action.sa_sigaction = onSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;
  sigaction(SIGVTALRM, &action, nullptr);
  const itimerval period = {{0, SAMPLE_US}, {0, SAMPLE_US}};
  setitimer(ITIMER_VIRTUAL, &period, nullptr);
}

}  // namespace host

// The compiler calls this in each basic block of the sketch. Its return address names the block.
extern "C" void __sanitizer_cov_trace_pc() {
  if (--host::blocksLeft && !host::coverage) return;
  host::noteBlock(__builtin_return_address(0));
}
