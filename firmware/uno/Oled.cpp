#include "Oled.h"

#include <Wire.h>

#include "Font.h"

static const uint8_t COMMANDS = 0x00, DATA = 0x40;  // the control byte that starts each transfer
static const uint8_t MOST_PER_TRANSFER = BUFFER_LENGTH - 1;
static const uint16_t TIMEOUT_US = 25000;  // with none, Wire waits for ever on a line that is held low

uint8_t Oled::begin() {
  delay(100);  // the panel's supply and reset circuit settle
  Wire.begin();
  Wire.setClock(400000);
  Wire.setWireTimeout(TIMEOUT_US, true);
  for (uint8_t candidate = 0x3C; candidate <= 0x3D && error; candidate++) {
    address = candidate;
    Wire.beginTransmission(address);
    error = Wire.endTransmission();
  }
  if (error) return 0;

  // A reboot leaves the panel powered, so nothing here relies on its reset values.
  static const uint8_t SET_UP[] PROGMEM = {
      0xAE,        // display off
      0xD5, 0x80,  // clock
      0xA8, 0x3F,  // 64 rows
      0xD3, 0x00,  // no vertical offset
      0x40,        // start at line 0
      0x8D, 0x14,  // charge pump on
      0x20, 0x00,  // horizontal addressing
      0xA1, 0xC8,  // upright
      0xDA, 0x12,  // alternating COM pins
      0x81, 0xCF,  // contrast
      0xD9, 0xF1,  // pre-charge
      0xDB, 0x40,  // VCOMH level
      0xA4, 0xA6,  // show RAM, not inverted
      0x2E,        // no scrolling
      0xAF,        // display on
  };
  memcpy_P(buffer, SET_UP, sizeof SET_UP);  // RAM is short, and the framebuffer is not yet in use
  send(COMMANDS, buffer[0], sizeof SET_UP);
  memset(buffer, 0, sizeof SET_UP);
  return address;
}

void Oled::repaint(Rect area, void (*scene)()) {
  const uint8_t firstPage = area.y / 8, lastPage = (area.y + area.height - 1) / 8;
  clip = area;
  changed = true;
  for (uint8_t page = firstPage; page <= lastPage; page++) {
    const uint8_t kept = ~rowsOf(area, page);
    for (uint8_t x = area.x; x < area.x + area.width; x++) buffer[page][x] &= kept;
  }
  scene();
  flush(area);
  clip = {0, 0, WIDTH, HEIGHT};
}

void Oled::flush(Rect area) {
  const uint8_t firstPage = area.y / 8, lastPage = (area.y + area.height - 1) / 8;
  const uint8_t window[] = {0x22, firstPage, lastPage, 0x21, area.x, (uint8_t)(area.x + area.width - 1)};
  send(COMMANDS, window, sizeof window);
  for (uint8_t page = firstPage; page <= lastPage; page++) send(DATA, &buffer[page][area.x], area.width);
}

bool Oled::touches(Rect rect) const {
  return rect.x < (uint8_t)(clip.x + clip.width) && clip.x < (uint8_t)(rect.x + rect.width) &&
         rect.y < (uint8_t)(clip.y + clip.height) && clip.y < (uint8_t)(rect.y + rect.height);
}

void Oled::fill(Rect rect, Ink ink) {
  if (!touches(rect)) return;
  const uint8_t left = max(rect.x, clip.x), right = min(rect.x + rect.width, clip.x + clip.width);
  for (uint8_t page = rect.y / 8; page * 8 < rect.y + rect.height && page < HEIGHT / 8; page++) {
    const uint8_t rows = rowsOf(rect, page) & rowsOf(clip, page);
    for (uint8_t x = left; x < right; x++) paint(page, x, rows, ink);
  }
}

void Oled::print(uint8_t x, uint8_t y, const char *text) {
  const uint8_t page = y / 8;
  const uint16_t allowed = rowsOf(clip, page) | rowsOf(clip, page + 1) << 8;
  for (; *text; text++, x += GLYPH_PITCH) {
    if (!touches({x, y, GLYPH_WIDTH, 8})) continue;
    const uint8_t *glyph = findGlyph(*text);
    for (uint8_t i = 0; glyph && i < GLYPH_WIDTH; i++) {
      if ((uint8_t)(x + i - clip.x) >= clip.width) continue;
      const uint16_t rows = pgm_read_byte(glyph + i) << y % 8 & allowed;
      paint(page, x + i, rows, LIGHT);
      if (rows >> 8) paint(page + 1, x + i, rows >> 8, LIGHT);
    }
  }
}

bool Oled::takeChange() {
  const bool was = changed;
  changed = false;
  return was;
}

// The bits of a page that a rectangle covers.
uint8_t Oled::rowsOf(Rect rect, uint8_t page) const {
  const int8_t top = rect.y - page * 8, bottom = top + rect.height;
  if (top >= 8 || bottom <= 0) return 0;
  return (top > 0 ? 0xFF << top : 0xFF) & (bottom < 8 ? 0xFF >> (8 - bottom) : 0xFF);
}

void Oled::paint(uint8_t page, uint8_t x, uint8_t rows, Ink ink) {
  uint8_t &byte = buffer[page][x];
  byte = ink == INVERT ? byte ^ rows : byte | rows;
  changed = true;
}

void Oled::send(uint8_t control, const uint8_t *bytes, uint8_t count) {
  while (count && !isLineHeld()) {
    const uint8_t part = min(count, MOST_PER_TRANSFER);
    Wire.beginTransmission(address);
    Wire.write(control);
    Wire.write(bytes, part);
    if (const uint8_t result = Wire.endTransmission()) error = result;
    bytes += part;
    count -= part;
  }
}
