// A tally counter: two buttons, and a number from 0 to 99 on a 128x64 SSD1306. It needs no library but Wire.
#include <Wire.h>

const uint8_t ADDRESS = 0x3C, UP_PIN = 2, DOWN_PIN = 3, MOST = 99;

// Seven segments in a digit 24 wide and 44 high: x, y, width and height, clockwise from the top, then the middle.
const uint8_t SEGMENTS[7][4] = {{0, 0, 24, 4},  {20, 0, 4, 24}, {20, 20, 4, 24}, {0, 40, 24, 4},
                                {0, 20, 4, 24}, {0, 0, 4, 24},  {0, 20, 24, 4}};
const uint8_t DIGITS[10] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F};

uint8_t frame[1024];
uint8_t count;
bool upWasHeld, downWasHeld;

void send(uint8_t control, const uint8_t *bytes, uint8_t length) {
  Wire.beginTransmission(ADDRESS);
  Wire.write(control);
  Wire.write(bytes, length);
  Wire.endTransmission();
}

void fill(uint8_t left, uint8_t top, uint8_t width, uint8_t height) {
  for (uint8_t y = top; y < top + height; y++) {
    for (uint8_t x = left; x < left + width; x++) frame[y / 8 * 128 + x] |= 1 << y % 8;
  }
}

void drawDigit(uint8_t left, uint8_t digit) {
  for (uint8_t i = 0; i < 7; i++) {
    const uint8_t *box = SEGMENTS[i];
    if (bitRead(DIGITS[digit], i)) fill(left + box[0], 4 + box[1], box[2], box[3]);
  }
}

void show() {
  memset(frame, 0, sizeof frame);
  drawDigit(36, count / 10);
  drawDigit(68, count % 10);
  fill(14, 56, count, 4);
  for (int at = 0; at < 1024; at += 16) send(0x40, frame + at, 16);
}

void setup() {
  pinMode(UP_PIN, INPUT_PULLUP);
  pinMode(DOWN_PIN, INPUT_PULLUP);
  Wire.begin();
  Wire.setClock(400000);
  // Charge pump on, horizontal addressing, upright, display on.
  const uint8_t setUp[] = {0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8, 0xAF};
  send(0x00, setUp, sizeof setUp);
  show();
}

void loop() {
  const bool up = digitalRead(UP_PIN) == LOW, down = digitalRead(DOWN_PIN) == LOW;
  const uint8_t before = count;
  if (up && !upWasHeld && count < MOST) count++;
  if (down && !downWasHeld && count > 0) count--;
  upWasHeld = up;
  downWasHeld = down;
  if (count != before) show();
  delay(20);
}
