// Every RigLink feature, on a board with nothing attached: a bar in a small framebuffer grows while a button is held.
#include <RigLink.h>

const uint8_t WIDTH = 32;
uint8_t frame[WIDTH];  // 32x8 pixels
bool frameChanged = true;
uint8_t length;
uint16_t growMs = 50;
unsigned long grewAt;

bool takeChange() {
  const bool changed = frameChanged;
  frameChanged = false;
  return changed;
}

RIGLINK_SCREEN(frame, WIDTH, 8, RIGLINK_MONO);
RIGLINK_BUTTONS("grow", 2);
RIGLINK_SETTINGS("grow_ms width", growMs, WIDTH);
RIGLINK_EVENTS("full");
RIGLINK_CHANGED(takeChange());

void setup() {
  pinMode(2, INPUT_PULLUP);
  Serial.begin(9600);
  Serial.println(F("ready"));
}

void loop() {
  if (digitalRead(2) == LOW && length < WIDTH && millis() - grewAt >= growMs) {
    grewAt = millis();
    frame[length++] = 0xFF;
    frameChanged = true;
    if (length == WIDTH) rigLink::event(0);
  }
  delay(10);
}
