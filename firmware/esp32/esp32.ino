// Snake for an ESP32 with a 240x240 ST7789 panel, six buttons and an I2S amplifier, after the PixelRoot32 demo.
// It plays by itself, and RigLink lets Tickrig take it over. Everything is static: nothing is allocated after boot.

#if __has_include(<esp_random.h>)  // where Arduino-ESP32 3 declares esp_random()
#include <esp_random.h>
#endif

#include "display.h"
#include "game.h"
#include "pad.h"
#include "scene.h"
#include "sound.h"

#include <RigLink.h>

#define BUTTON_PINS 32, 27, 33, 14, 13, 12  // in the order of Button; each closes to ground
const uint8_t PANEL_CLOCK = 18, PANEL_DATA = 23, PANEL_DC = 2, PANEL_RESET = 4;
const uint8_t I2S_BIT_CLOCK = 26, I2S_WORD_CLOCK = 25, I2S_DATA = 22;
const uint8_t FRAME_MS = 16;

int visibleSegments = 63;  // as in the original; POOL_SIZE draws them all

Display display;
Scene scene(display);
Sound sound;
Pad pad;
Game game;

uint32_t gameMs;       // the game's clock, which gains FRAME_MS with each frame however long that took
uint32_t nextFrameMs;  // by the board's clock
bool redrawn;

RIGLINK_SCREEN(display.pixels, SIDE, SIDE, RIGLINK_RGB332, display.flushAll());
RIGLINK_BUTTONS("up down left right a b", BUTTON_PINS);
RIGLINK_SETTINGS("visible_segments", visibleSegments);
RIGLINK_EVENTS("step eat crash");
RIGLINK_CHANGED(redrawn);

const uint8_t buttonPins[BUTTON_COUNT] = {BUTTON_PINS};

uint8_t buttonsDown() {
  uint8_t down = 0;
  for (uint8_t button = 0; button < BUTTON_COUNT; button++) {
    if (digitalRead(buttonPins[button]) == LOW) down |= 1 << button;
  }
  return down;
}

void cue(Cue which) {
  sound.play(which);
  rigLink::event(which);
}

void waitForNextFrame() {
  nextFrameMs += FRAME_MS;
  int32_t earlyMs = nextFrameMs - millis();
  if (earlyMs > 0) {
    delay(earlyMs);
  } else {
    nextFrameMs = millis();  // a slow frame is not made up for
  }
}

void setup() {
  for (uint8_t pin : buttonPins) pinMode(pin, INPUT_PULLUP);
  display.begin(PANEL_CLOCK, PANEL_DATA, PANEL_DC, PANEL_RESET);
  sound.begin(I2S_BIT_CLOCK, I2S_WORD_CLOCK, I2S_DATA);
  game.begin(rigLink::seed(esp_random()), visibleSegments);
  nextFrameMs = millis();
}

void loop() {
  gameMs += FRAME_MS;
  Outcome outcome = game.update(pad.presses(buttonsDown(), FRAME_MS), gameMs);

  if (outcome == Outcome::Stepped || outcome == Outcome::Ate) cue(STEP);
  if (outcome == Outcome::Ate) cue(EAT);
  if (outcome == Outcome::Crashed) cue(CRASH);
  sound.feed(FRAME_MS);

  redrawn = gameMs == FRAME_MS || outcome != Outcome::Nothing;
  if (redrawn) {
    scene.draw(game);
    display.flush();
  }
  waitForNextFrame();
}
