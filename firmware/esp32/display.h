// A 240x240 ST7789 on SPI (Sitronix ST7789VW datasheet, section 9), behind an RGB332 buffer.
//
// A second buffer would not fit in the ESP32's static RAM, so changes are tracked by tile: `plot` marks a tile when it
// alters a pixel, and `flush` sends the marked ones.
#pragma once

#include <stdint.h>

constexpr int SIDE = 240;
constexpr int TILE = 10;
constexpr int TILES = SIDE / TILE;

class Display {
 public:
  // Wakes the panel. It stays dark until the first flush has filled it.
  void begin(int8_t clockPin, int8_t dataPin, uint8_t dcPin, uint8_t resetPin);

  void plot(int x, int y, uint8_t colour) {
    if (pixels[y * SIDE + x] == colour) return;
    pixels[y * SIDE + x] = colour;
    changed_[y / TILE] |= 1UL << x / TILE;
  }

  void flush();
  void flushAll();

  uint8_t pixels[SIDE * SIDE];

 private:
  void markAll();
  void command(uint8_t code);
  void range(uint8_t code, int first, int last);
  void send(int left, int top, int width);

  uint32_t changed_[TILES];  // for each row of tiles, a bit to a tile
  uint8_t dcPin_;
  bool lit_;
};
