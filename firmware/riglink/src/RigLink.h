// RigLink puts a sketch under the control of Tickrig. With no rig attached, the sketch runs as it always did.
//
// Add three lines to the sketch's main file, after its other includes and its display:
//
//   #include <RigLink.h>
//   RIGLINK_SCREEN(display.getBuffer(), 128, 64, RIGLINK_MONO, display.display());
//   RIGLINK_BUTTONS("left up right down", 4, 2, 5, 3);
//
// In the Arduino IDE, RigLink must be installed as a library, and not copied into the sketch.
// One pass of loop() is then one tick. Include this header in one file only; the sketch's other files may include
// RigLinkCalls.h, which says what becomes of delay(), digitalRead() and the rest.
//
// A sketch that is short of flash can put `#define RIGLINK_NO_TAP` first. A real board's panel is then not seen.
#pragma once

#include "riglink/Agent.h"

// The framebuffer. `buffer` is evaluated whenever it is needed, so it may be allocated in setup().
// For a camera's test patterns, add a fifth argument that sends all of it to the panel, such as display.display().
#define RIGLINK_SCREEN(buffer, width, height, format, ...) \
  bool rigLinkSketchCanSend() { return sizeof(#__VA_ARGS__) > 1; } \
  void rigLinkSketchSend() { __VA_ARGS__; } \
  rigLink::Screen rigLinkSketchScreen() { return {(const uint8_t *)(buffer), width, height, format}; } \
  RIGLINK_END
#define RIGLINK_MONO rigLink::Format::Mono                // pages of 8 rows, as in Adafruit SSD1306 and U8g2
#define RIGLINK_RGB332 rigLink::Format::Rgb332            // a byte a pixel
#define RIGLINK_RGB565 rigLink::Format::Rgb565            // uint16_t pixels, as in GFXcanvas16
#define RIGLINK_RGB565_SWAPPED rigLink::Format::Rgb565Big // high byte first, as in a TFT_eSPI sprite

// Up to 16 buttons: their names, then their pins. They read LOW when held, or HIGH with the second form.
#define RIGLINK_BUTTONS(names, ...) RIGLINK_DEFINE_BUTTONS(LOW, names, __VA_ARGS__)
#define RIGLINK_BUTTONS_HIGH(names, ...) RIGLINK_DEFINE_BUTTONS(HIGH, names, __VA_ARGS__)

// Optional. The game's settings: their names, then an integer for each. The rig sets a variable before setup() runs.
// A constant it can only read, to tell a board that was built with other settings from a wrong one.
#define RIGLINK_SETTINGS(names, ...) \
  const __FlashStringHelper *rigLinkSketchSettingNames() { return F(names); } \
  bool rigLinkSketchSetting(uint8_t rigIndex, int32_t &rigValue, bool rigWrite) { \
    return rigLink::exchange(rigIndex, rigValue, rigWrite, __VA_ARGS__); \
  } \
  RIGLINK_END

// Optional. Names for the sounds and other events that the sketch reports with rigLink::event(index).
#define RIGLINK_EVENTS(names) \
  const __FlashStringHelper *rigLinkSketchEventNames() { return F(names); } \
  RIGLINK_END

// Optional, for speed. RigLink checksums the framebuffer after every tick. With this, it does so only when `changed`
// is true, which it must be after any tick that wrote to the buffer. Until it first is, there is no screen.
#define RIGLINK_CHANGED(changed) \
  bool rigLinkSketchScreenChanged() { return changed; } \
  RIGLINK_END

#define RIGLINK_DEFINE_BUTTONS(level, names, ...) \
  const __FlashStringHelper *rigLinkSketchButtonNames() { return F(names); } \
  rigLink::Buttons rigLinkSketchButtons() { \
    static const uint8_t rigPins[] = {__VA_ARGS__}; \
    static_assert(sizeof rigPins <= 16, "RigLink takes at most 16 buttons"); \
    return {rigPins, sizeof rigPins, level}; \
  } \
  RIGLINK_END
#define RIGLINK_END static_assert(true, "takes the semicolon")

// The sketch's own setup() and loop() are renamed, and these take their place.
void rigLinkSketchSetup();
void rigLinkSketchLoop();
void setup() { rigLink::runSetup(rigLinkSketchSetup); }
void loop() { rigLink::runLoop(rigLinkSketchLoop); }
#define setup rigLinkSketchSetup
#define loop rigLinkSketchLoop

#include "RigLinkCalls.h"
