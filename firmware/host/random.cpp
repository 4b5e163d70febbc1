// Random numbers as on the chip: from hardware until randomSeed(), and then from newlib's generator, not glibc's.
#include <Arduino.h>
#include <unistd.h>

static uint64_t state = 1;
static bool seeded;

extern "C" void srand(unsigned seed) noexcept { state = seed; }

extern "C" int rand() noexcept {
  state = state * 6364136223846793005ULL + 1;
  return state >> 32 & 0x7FFFFFFF;
}

uint32_t esp_random() {
  uint32_t value;
  if (getentropy(&value, sizeof value)) abort();
  return value;
}

void randomSeed(unsigned long seed) {
  if (!seed) return;  // the real core ignores it too
  srand(seed);
  seeded = true;
}

long random(long end) { return end ? (seeded ? rand() : esp_random()) % labs(end) : 0; }
long random(long first, long end) { return first < end ? first + random(end - first) : first; }
