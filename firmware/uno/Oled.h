// A 128x64 SSD1306 on I2C, with a framebuffer that is repainted a rectangle at a time.
// Commands are from Solomon Systech's SSD1306 datasheet, revision 1.1, sections 8.1.5 and 9.
#pragma once

#include <Arduino.h>

struct Rect {
  uint8_t x, y, width, height;
};

class Oled {
 public:
  static const uint8_t WIDTH = 128, HEIGHT = 64;
  enum Ink : uint8_t { LIGHT, INVERT };

  // Finds the panel and sets it up. Returns its address, or 0 if none answers.
  uint8_t begin();

  // Darkens `area`, lets `scene` draw inside it, and sends it to the panel.
  void repaint(Rect area, void (*scene)());

  // Sends part of the framebuffer to the panel.
  void flush(Rect area = {0, 0, WIDTH, HEIGHT});

  // For `scene` to call. Whatever falls outside the area being repainted is left out.
  bool touches(Rect rect) const;
  void fill(Rect rect, Ink ink = LIGHT);
  void print(uint8_t x, uint8_t y, const char *text);

  bool isAnswering() const { return !error; }
  bool isLineHeld() const { return error == TIMED_OUT; }
  const uint8_t *frame() const { return buffer[0]; }

  // Whether the framebuffer has been written to since this was last asked.
  bool takeChange();

 private:
  static const uint8_t NO_ANSWER = 2, TIMED_OUT = 5;  // as Wire.endTransmission() reports them

  uint8_t rowsOf(Rect rect, uint8_t page) const;
  void paint(uint8_t page, uint8_t x, uint8_t rows, Ink ink);
  void send(uint8_t control, const uint8_t *bytes, uint8_t count);

  uint8_t buffer[HEIGHT / 8][WIDTH];
  Rect clip = {0, 0, WIDTH, HEIGHT};
  uint8_t address = 0;
  uint8_t error = NO_ANSWER;
  bool changed = false;
};
