#include "display.h"

#include <Arduino.h>
#include <SPI.h>

namespace {

enum Command : uint8_t {
  SLPOUT = 0x11,
  INVON = 0x21,
  DISPON = 0x29,
  CASET = 0x2A,
  RASET = 0x2B,
  RAMWR = 0x2C,
  MADCTL = 0x36,
  COLMOD = 0x3A,
};

constexpr uint32_t SPI_HZ = 40000000;
constexpr uint8_t UPRIGHT_RGB = 0x00, SIXTEEN_BITS = 0x55;
constexpr uint32_t SETTLE_MS = 120;  // the longest that the chip needs after a reset, or to leave sleep

// The RGB565 word that the original's display library sends for an RGB332 colour.
uint16_t widen(uint8_t colour) {
  static const uint8_t BLUES[] = {0, 11, 21, 31};
  uint8_t red = colour >> 5, green = colour >> 2 & 7;
  return (red << 2 | red >> 1) << 11 | (green << 3 | green) << 5 | BLUES[colour & 3];
}

}  // namespace

void Display::begin(int8_t clockPin, int8_t dataPin, uint8_t dcPin, uint8_t resetPin) {
  dcPin_ = dcPin;
  pinMode(dcPin, OUTPUT);
  pinMode(resetPin, OUTPUT);

  // With no chip select, the panel counts every clock edge from its reset on. So the bus is never given up, and its
  // clock is brought to rest, high, before the reset.
  SPI.begin(clockPin, -1, dataPin, -1);
  SPI.beginTransaction(SPISettings(SPI_HZ, MSBFIRST, SPI_MODE3));
  command(0);
  digitalWrite(resetPin, LOW);
  delay(1);
  digitalWrite(resetPin, HIGH);
  delay(SETTLE_MS);

  command(SLPOUT);
  delay(SETTLE_MS);
  command(COLMOD);
  SPI.write(SIXTEEN_BITS);
  command(MADCTL);
  SPI.write(UPRIGHT_RGB);
  command(INVON);  // these modules show true colours only when inverted

  markAll();  // the panel's RAM holds noise
  lit_ = false;
}

void Display::markAll() {
  for (uint32_t &row : changed_) row = (1UL << TILES) - 1;
}

void Display::flushAll() {
  markAll();
  flush();
}

void Display::flush() {
  for (int row = 0; row < TILES; row++) {
    uint32_t marks = changed_[row];
    changed_[row] = 0;
    while (marks) {  // neighbours share one window
      int first = __builtin_ctz(marks), count = __builtin_ctz(~(marks >> first));
      send(first * TILE, row * TILE, count * TILE);
      marks &= ~0U << (first + count);
    }
  }
  if (!lit_) command(DISPON);
  lit_ = true;
}

// What is written after this is data.
void Display::command(uint8_t code) {
  digitalWrite(dcPin_, LOW);
  SPI.write(code);
  digitalWrite(dcPin_, HIGH);
}

void Display::range(uint8_t code, int first, int last) {
  command(code);
  SPI.write16(first);
  SPI.write16(last);
}

void Display::send(int left, int top, int width) {
  range(CASET, left, left + width - 1);
  range(RASET, top, top + TILE - 1);
  command(RAMWR);
  alignas(4) uint8_t line[2 * SIDE];  // the SPI driver reads whole words
  for (int y = top; y < top + TILE; y++) {
    for (int x = 0; x < width; x++) {
      uint16_t wide = widen(pixels[y * SIDE + left + x]);
      line[2 * x] = highByte(wide);
      line[2 * x + 1] = lowByte(wide);
    }
    SPI.writeBytes(line, 2 * width);
  }
}
