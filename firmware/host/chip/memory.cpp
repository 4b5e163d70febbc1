// The heap's one limit that is modelled, and the flash that keeps Preferences and EEPROM.
#include <map>

#include "chip.h"
#include "host_flash.h"

using namespace host;

extern "C" __attribute__((weak)) bool hostHasPsram;  // Arduino.h defines it, given BOARD_HAS_PSRAM

// The chip's RAM is in pieces. The largest that the heap has is from 0x3FFE4350 to 0x40000000.
static const size_t LARGEST_BLOCK = 113840;
static const size_t PSRAM_BYTES = 4 << 20;

bool psramFound() { return &hostHasPsram; }

static bool isRoomFor(size_t size) {
  if (size <= (psramFound() ? PSRAM_BYTES : LARGEST_BLOCK)) return true;
  report(Report::OutOfMemory, size);
  return false;
}

size_t heap_caps_get_free_size(uint32_t capabilities) {
  note("the sketch asked how much heap is free, and was given a made-up figure");
  return capabilities & MALLOC_CAP_SPIRAM ? psramFound() * PSRAM_BYTES : 2 * LARGEST_BLOCK;
}

size_t heap_caps_get_largest_free_block(uint32_t) { return psramFound() ? PSRAM_BYTES : LARGEST_BLOCK; }

void *heap_caps_malloc(size_t size, uint32_t capabilities) {
  return capabilities & MALLOC_CAP_SPIRAM && !psramFound() ? nullptr : malloc(size);
}

// The linker sends calls of malloc() and the like here.
extern "C" {
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real__Znam(size_t size);

void *__wrap_malloc(size_t size) { return isRoomFor(size) ? __real_malloc(size) : nullptr; }
void *__wrap_calloc(size_t count, size_t size) {
  return isRoomFor(count * size) ? __real_calloc(count, size) : nullptr;
}
void *__wrap_realloc(void *old, size_t size) { return isRoomFor(size) ? __real_realloc(old, size) : nullptr; }

void *__wrap__Znam(size_t size) {  // new[]
  if (isRoomFor(size)) return __real__Znam(size);
  fail(Report::Fault, "`new` asks for " + std::to_string(size) + " bytes, which aborts an ESP32 that has no PSRAM");
}
}

static std::map<std::string, std::string> flash;

void host::restoreStored(const std::string &key, const std::string &value) { flash[key] = value; }

const std::map<std::string, std::string> &hostFlash() { return flash; }

void hostStore(const std::string &key, const std::string &value) {
  flash[key] = value;
  report(Report::Store, key.size(), false, (key + value).data(), key.size() + value.size());
}

bool hostErase(const std::string &key) {
  report(Report::Store, key.size(), true, key.data(), key.size());
  return flash.erase(key);
}
