// What the RIGLINK_ macros define for the link to call.
#pragma once

#include <Arduino.h>

namespace rigLink {

enum class Format : uint8_t { Mono, Rgb332, Rgb565Big, Rgb565 };

struct Screen {
  const uint8_t *bytes;
  uint16_t width, height;
  Format format;

  size_t pixelBytes() const { return format >= Format::Rgb565Big ? 2 : 1; }
  size_t rowBytes() const { return width * pixelBytes(); }
  size_t size() const { return rowBytes() * (format == Format::Mono ? (height + 7) / 8 : height); }
};

struct Buttons {
  const uint8_t *pins;
  uint8_t count;
  uint8_t heldLevel;
};

template <typename T> void assign(T &variable, int32_t value) { variable = value; }
template <typename T> void assign(const T &, int32_t) {}

// Reads the setting at `index` into `value`, after writing to it if asked. False if there is no such setting.
inline bool exchange(uint8_t, int32_t &, bool) { return false; }
template <typename First, typename... Rest>
bool exchange(uint8_t index, int32_t &value, bool write, First &&first, Rest &&...rest) {
  if (index) return exchange(index - 1, value, write, static_cast<Rest &&>(rest)...);
  if (write) assign(static_cast<First &&>(first), value);
  value = first;
  return true;
}

}  // namespace rigLink

// These lie outside the namespace, so that a name in a macro's arguments is always the sketch's own.
rigLink::Screen rigLinkSketchScreen();
bool rigLinkSketchCanSend();
void rigLinkSketchSend();
rigLink::Buttons rigLinkSketchButtons();
const __FlashStringHelper *rigLinkSketchButtonNames();
// These are null unless their macro is used.
const __FlashStringHelper *rigLinkSketchSettingNames() __attribute__((weak));
const __FlashStringHelper *rigLinkSketchEventNames() __attribute__((weak));
bool rigLinkSketchSetting(uint8_t index, int32_t &value, bool write) __attribute__((weak));
bool rigLinkSketchScreenChanged() __attribute__((weak));
