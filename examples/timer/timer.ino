// A kitchen timer with three buttons and a few menus. It has one bug on purpose, which docs/no-model.md finds.
#include "Lcd.h"

const uint8_t NEXT_PIN = 2, OK_PIN = 3, BACK_PIN = 4;
const uint8_t ITEMS = 3;

struct Item {
  const char *name;
  const Item *menu;  // the ITEMS that it opens, if it opens any
  void (*action)();
};

Lcd lcd(12, 11, 10, 9, 8, 7);
uint16_t secondsLeft;
uint32_t lastSecond;
const char *sound = "Beep";

void startEgg() { secondsLeft = 4 * 60; }
void startTea() { secondsLeft = 3 * 60; }
void startRice() { secondsLeft = 12 * 60; }
void stop() { secondsLeft = 0; }
void useBeep() { sound = "Beep"; }
void useBell() { sound = "Bell"; }

const Item SOUNDS[ITEMS] = {{"Beep", nullptr, useBeep}, {"Bell", nullptr, useBell}, {"Silent"}};
const Item DISHES[ITEMS] = {{"Egg", nullptr, startEgg}, {"Tea", nullptr, startTea}, {"Rice", nullptr, startRice}};
const Item SETTINGS[ITEMS] = {{"Dishes", DISHES}, {"Sound", SOUNDS}, {"Reset", nullptr, useBeep}};
const Item TOP[ITEMS] = {{"Start", DISHES}, {"Stop", nullptr, stop}, {"Settings", SETTINGS}};

const Item *menu = TOP;
uint8_t cursor;

void draw() {
  lcd.line(0, String("> ") + menu[cursor].name);
  lcd.line(1, secondsLeft ? String(secondsLeft) + " s to go" : String("Alarm: ") + sound);
}

void open(const Item *next) {
  menu = next;
  cursor = 0;
}

void choose(const Item &item) {
  if (item.menu) return open(item.menu);
  item.action();
  open(TOP);
}

bool wasPressed(uint8_t pin) {
  static bool wasDown[BACK_PIN + 1];
  const bool isDown = digitalRead(pin) == LOW, isNew = isDown && !wasDown[pin];
  wasDown[pin] = isDown;
  return isNew;
}

void setup() {
  for (uint8_t pin = NEXT_PIN; pin <= BACK_PIN; pin++) pinMode(pin, INPUT_PULLUP);
  lcd.begin();
  draw();
}

void loop() {
  const bool next = wasPressed(NEXT_PIN), ok = wasPressed(OK_PIN), back = wasPressed(BACK_PIN);
  const bool counts = secondsLeft && millis() - lastSecond >= 1000;
  if (counts || !secondsLeft) lastSecond = millis();
  if (counts) secondsLeft--;
  if (next) cursor = (cursor + 1) % ITEMS;
  if (ok) choose(menu[cursor]);
  if (back) open(TOP);
  if (counts || next || ok || back) draw();
  delay(20);
}
