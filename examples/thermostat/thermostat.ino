// A thermostat: a 16x2 LCD, a rotary encoder, a DHT22 and a heater. It needs no library but EEPROM.
// Turn the knob to go through the pages. On the second, press it to change the target, and again to save that.
#include <EEPROM.h>

#include "Dht.h"
#include "Lcd.h"

const uint8_t CLK = 2, DT = 3, SHAFT = 4, SENSOR = 5, HEATER = 13;
const uint8_t COLDEST = 10, WARMEST = 30, USUAL = 20;
const unsigned MEASURE_MS = 2000;

enum Page : uint8_t { NOW, TARGET, HUMIDITY, PAGES };

Lcd lcd(12, 11, 10, 9, 8, 7);
Dht dht(SENSOR);
volatile int8_t clicks;
uint8_t page, target;
bool editing, wasPressed, measured;
unsigned long measuredAt;

void turned() { clicks += digitalRead(DT) ? 1 : -1; }

String tenths(int value) { return String(value / 10.0, 1); }

void show() {
  if (page == TARGET) {
    lcd.line(0, "Target");
    lcd.line(1, (editing ? "> " : "") + String(target) + " C");
  } else {
    lcd.line(0, page == NOW ? "Temperature" : "Humidity");
    lcd.line(1, !measured ? "No sensor" : page == NOW ? tenths(dht.temperature) + " C" : tenths(dht.humidity) + " %");
  }
  digitalWrite(HEATER, measured && dht.temperature < 10 * target);
}

void measure() {
  measured = dht.read();
  measuredAt = millis();
}

void setup() {
  pinMode(SHAFT, INPUT_PULLUP);
  pinMode(HEATER, OUTPUT);
  attachInterrupt(digitalPinToInterrupt(CLK), turned, FALLING);
  target = EEPROM.read(0);
  if (target < COLDEST || target > WARMEST) target = USUAL;
  lcd.begin();
  measure();
  show();
}

void loop() {
  noInterrupts();
  const int8_t turn = clicks;
  clicks = 0;
  interrupts();
  const bool pressed = digitalRead(SHAFT) == LOW, clicked = pressed && !wasPressed && page == TARGET;
  const bool due = millis() - measuredAt >= MEASURE_MS;
  wasPressed = pressed;

  if (editing) {
    target = constrain(target + turn, COLDEST, WARMEST);
  } else {
    page = constrain(page + turn, 0, PAGES - 1);
  }
  if (clicked && editing) EEPROM.update(0, target);
  if (clicked) editing = !editing;
  if (due) measure();
  if (turn || clicked || due) show();
  delay(10);
}
