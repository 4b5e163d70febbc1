// All that differs from one boot of a real chip to the next comes from the rig's seed.
#include <sys/time.h>
#include <time.h>

#include "chip.h"

using namespace host;

static uint64_t randState = 1;
static int64_t clockSetBy;  // nanoseconds

// newlib's generator, not glibc's.
extern "C" void srand(unsigned seed) noexcept { randState = seed; }

extern "C" int rand() noexcept {
  randState = randState * 6364136223846793005ULL + 1;
  return randState >> 32 & 0x7FFFFFFF;
}

// SplitMix64.
uint32_t esp_random() {
  static uint64_t draws;
  uint64_t value = (given.seed << 32) + bootTime + ++draws * 0x9E3779B97F4A7C15;
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

// The system clock reads the seed, in seconds, at power-on. The linker sends the C library's calls here.
static int64_t systemTime() {
  spend(CALL);
  return given.seed * SECOND + now + clockSetBy;
}

extern "C" time_t __wrap_time(time_t *result) {
  const time_t seconds = systemTime() / SECOND;
  if (result) *result = seconds;
  return seconds;
}

extern "C" int __wrap_gettimeofday(timeval *result, void *) {
  const int64_t time = systemTime();
  *result = {time_t(time / SECOND), suseconds_t(time % SECOND / US)};
  return 0;
}

extern "C" int __wrap_settimeofday(const timeval *wanted, const void *) {
  if (wanted) clockSetBy += wanted->tv_sec * SECOND + wanted->tv_usec * US - systemTime();
  return 0;
}

// std::chrono::steady_clock::now() and system_clock::now().
extern "C" int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv() { return esp_timer_get_time() * US; }
extern "C" int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv() { return systemTime(); }
