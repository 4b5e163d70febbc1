// Snake for an Arduino Uno, a 128x64 SSD1306 on I2C (A4, A5) and four buttons to ground.
// It plays exactly as the Tinker Circuits tutorial's game does, that game's ghost tail included.
#include <Wire.h>

#include "Oled.h"

// Settings. The rig can change them for one run.
uint8_t columns = 20;
uint8_t rows = 20;
uint8_t cellSize = 3;
uint8_t startLength = 5;
uint16_t moveDelay = 30;  // ticks
bool ghostTail = true;

const uint8_t MAX_LENGTH = 165;
const uint8_t MARGIN = 2;  // from the border's outer edge to the map
const uint8_t SEND_MS = 17;  // how much longer the tutorial's moves take, as they send the whole screen
const uint8_t LEFT_PIN = 4, UP_PIN = 2, RIGHT_PIN = 5, DOWN_PIN = 3;

// A heading is also its button's place in the order of reading. Opposite headings differ in bit 1.
enum Heading : uint8_t { WEST, NORTH, EAST, SOUTH };
const uint8_t PINS[] = {LEFT_PIN, UP_PIN, RIGHT_PIN, DOWN_PIN};

enum Phase : uint8_t { WAITING, PLAYING, CRASHED };

struct Cell {
  int8_t x, y;
  bool operator==(Cell other) const { return x == other.x && y == other.y; }
};

Oled oled;
Phase phase;
Heading heading, pending;
Cell body[MAX_LENGTH];  // head first; the slots past `length` keep what they last held
uint8_t length;
Cell fruit;
bool promptIsShown, justAte;
uint16_t ticksSinceMove;

#ifndef NO_RIGLINK
#include <RigLink.h>
RIGLINK_SCREEN(oled.frame(), Oled::WIDTH, Oled::HEIGHT, RIGLINK_MONO, oled.flush());
RIGLINK_BUTTONS("left up right down", LEFT_PIN, UP_PIN, RIGHT_PIN, DOWN_PIN);
RIGLINK_SETTINGS("columns rows cell start_length move_delay ghost_tail",
                 columns, rows, cellSize, startLength, moveDelay, ghostTail);
RIGLINK_CHANGED(oled.takeChange());
#endif

// Drawing

const Rect WHOLE_SCREEN = {0, 0, Oled::WIDTH, Oled::HEIGHT};
const Rect SCORE_LINE = {2, 2, 54, 8};
const Rect SCORE_DIGITS = {38, 2, 18, 8};

uint8_t mapLeft() { return Oled::WIDTH - MARGIN - cellSize * columns; }

Rect squareOf(Cell cell) {
  return {(uint8_t)(mapLeft() + cell.x * cellSize), (uint8_t)(MARGIN + cell.y * cellSize), cellSize, cellSize};
}

// Each side is drawn in full, so inverting leaves the corners as they were.
void drawSides(Rect box, Oled::Ink ink) {
  if (!oled.touches(box)) return;
  oled.fill({box.x, box.y, box.width, 1}, ink);
  oled.fill({box.x, (uint8_t)(box.y + box.height - 1), box.width, 1}, ink);
  oled.fill({box.x, box.y, 1, box.height}, ink);
  oled.fill({(uint8_t)(box.x + box.width - 1), box.y, 1, box.height}, ink);
}

void drawScene() {
  if (phase == CRASHED) oled.print(2, 50, "GAMEOVER");
  drawSides(squareOf(fruit), Oled::INVERT);
  const uint8_t width = cellSize * columns + 2 * MARGIN, height = cellSize * rows + 2 * MARGIN;
  drawSides({(uint8_t)(mapLeft() - MARGIN), 0, width, height}, Oled::LIGHT);
  for (uint8_t i = 0; i < length; i++) oled.fill(squareOf(body[i]));
  if (oled.touches(SCORE_LINE)) {
    char digits[4];
    oled.print(SCORE_LINE.x, SCORE_LINE.y, "Score:");
    oled.print(SCORE_DIGITS.x, SCORE_DIGITS.y, utoa(length - startLength, digits, 10));
  }
  if (phase == WAITING) {
    oled.print(2, 20, "Press a");
    oled.print(6, 28, "button to");
    oled.print(6, 36, "start the");
    oled.print(6, 44, "game!");
  }
}

void show(Rect area) {
  oled.repaint(area, drawScene);
#ifndef NO_RIGLINK
  if (!oled.isAnswering()) rigLink::fail(F("no panel answers at I2C address 0x3C or 0x3D; check its wiring"));
  if (oled.isLineHeld()) rigLink::fail(F("I2C timed out, so SDA or SCL is held low; check the wiring and power"));
#endif
}

// Rules

bool isAmongFirst(uint8_t count, Cell cell) {
  for (uint8_t i = 0; i < count; i++) {
    if (body[i] == cell) return true;
  }
  return false;
}

bool mapIsFull() {
  int vacant = columns * rows;
  if (vacant > length) return false;
  for (uint8_t i = 0; i < length; i++) vacant -= !isAmongFirst(i, body[i]);
  return vacant == 0;
}

void placeFruit() {
  if (mapIsFull()) return;
  do {
    fruit.x = random(columns);
    fruit.y = random(rows);
  } while (isAmongFirst(length, fruit));
}

void newGame() {
  phase = WAITING;
  heading = pending = EAST;
  length = startLength;
  for (uint8_t i = 0; i < length; i++) body[i] = {(int8_t)(columns / 2 - i), (int8_t)(rows / 2)};
  placeFruit();
  show(WHOLE_SCREEN);
  promptIsShown = true;
}

// The meal is counted after the screen is sent, so it shows with the next move.
void eat() {
  justAte = body[0] == fruit;
  if (!justAte) return;
  if (length < MAX_LENGTH) {
    if (!ghostTail) body[length] = body[length - 1];
    length++;
  }
  placeFruit();
}

void advance() {
  heading = pending;
  Cell head = body[0];
  head.x += (heading == EAST) - (heading == WEST);
  head.y += (heading == SOUTH) - (heading == NORTH);

  if (head.x < 0 || head.x >= columns || head.y < 0 || head.y >= rows || isAmongFirst(length, head)) {
    phase = CRASHED;
    delay(1000);
    show(WHOLE_SCREEN);
    return;
  }

  const Cell vacated = body[length - 1];
  memmove(body + 1, body, (length - 1) * sizeof(Cell));
  body[0] = head;
  if (promptIsShown) {
    show(WHOLE_SCREEN);
  } else {
    show(squareOf(vacated));
    show(squareOf(head));
    if (justAte) {
      show(squareOf(fruit));
      show(SCORE_DIGITS);
    }
  }
  promptIsShown = false;
  eat();
#ifdef NO_RIGLINK
  delay(SEND_MS);
#else
  rigLink::pace(SEND_MS);
#endif
}

// Buttons

bool isHeld(uint8_t button) { return digitalRead(PINS[button]) == LOW; }

bool anyIsHeld() { return isHeld(WEST) || isHeld(NORTH) || isHeld(EAST) || isHeld(SOUTH); }

void steer() {
  for (uint8_t button = WEST; button <= SOUTH; button++) {
    if (isHeld(button) && button != (heading ^ 2)) {
      pending = (Heading)button;
      return;
    }
  }
}

void setup() {
  for (uint8_t pin : PINS) pinMode(pin, INPUT_PULLUP);
  Serial.begin(115200);
  if (const uint8_t address = oled.begin()) {
    Serial.print(F("panel at 0x"));
    Serial.println(address, HEX);
  } else {
    Serial.println(F("no panel"));
  }
  randomSeed(analogRead(A0));
  newGame();
}

void loop() {
  if (phase == PLAYING) {
    steer();
    if (++ticksSinceMove >= moveDelay) {
      ticksSinceMove = 0;
      advance();
    }
  } else if (anyIsHeld()) {
    if (phase == WAITING) {
      phase = PLAYING;
    } else {
      delay(500);
      newGame();
    }
  }
  delay(10);
}
