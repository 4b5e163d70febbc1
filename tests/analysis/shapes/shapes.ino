// Ordinary shapes of loop(). A0 chooses among them, and test_ticks.py reads the enum and defines the options.
#include <Wire.h>

enum Shape {
  PAUSE_AFTER_PRESS, DRAW_THEN_READ, DEBOUNCE, EACH_BUTTON, EARLY_RETURN, NO_WAIT, SLOW_SETUP, ANIMATION, IN_PIECES,
  OWN_LOOP_UNTIL_RELEASE, OWN_LOOP_REDRAWS_WHILE_HELD, OWN_LOOP_REDRAWS_FOR_EVER
};

const uint8_t PINS[] = {2, 10};  // the same bit of two ports
uint8_t frame[1024], passes, count;
int shape;

#ifdef LINKED
#include <RigLink.h>
RIGLINK_SCREEN(frame, 128, 64, RIGLINK_MONO);
RIGLINK_BUTTONS("a b", 2, 10);
#endif

#ifdef SERIAL_EVENT
void serialEvent() { count = Serial.read(); }
#endif

void send(uint8_t control, const uint8_t *bytes, uint8_t length) {
  Wire.beginTransmission(0x3C);
  Wire.write(control);
  Wire.write(bytes, length);
  Wire.endTransmission();
}

// Shows how many passes there have been, and the count.
void draw() {
  const uint8_t window[] = {0x21, 0, 1, 0x22, 0, 0};
  frame[0] = passes, frame[1] = count;
  send(0x00, window, sizeof window);
  send(0x40, frame, 2);
}

__attribute__((noinline)) bool pressed(uint8_t button) { return digitalRead(PINS[button]) == LOW; }

#ifdef OWN_MAIN
__attribute__((noinline)) void setup();
__attribute__((noinline)) void loop();

int main() {
  init();
  setup();
  for (;;) loop();
}
#endif

void setup() {
#ifdef PRINTS
  Serial.begin(115200);
#endif
  shape = analogRead(A0);
  for (uint8_t pin : PINS) pinMode(pin, INPUT_PULLUP);
  Wire.begin();
  Wire.setClock(400000);
  const uint8_t setUp[] = {0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8, 0xAF};
  send(0x00, setUp, sizeof setUp);
  for (int at = 0; at < 1024; at += 16) send(0x40, frame + at, 16);
  if (shape == SLOW_SETUP) {
    delay(100);
    if (!pressed(0)) count = 50;
    delay(100);
    draw();
  }
}

void loop() {
  passes++;
  if (shape == DRAW_THEN_READ) draw(), delay(5);
  if (shape == DEBOUNCE) {
    if (pressed(0) && (delay(20), pressed(0))) count++;
  } else if (shape == IN_PIECES) {  // as with U8g2's pages
    for (uint8_t page = 0; page < 8; page++) count += pressed(0), draw();
  } else if (shape == OWN_LOOP_UNTIL_RELEASE) {
    for (; pressed(0); delay(10)) count++, draw();
  } else if (shape == OWN_LOOP_REDRAWS_WHILE_HELD) {
    while (pressed(0)) count++, draw();
  } else if (shape == OWN_LOOP_REDRAWS_FOR_EVER) {
    for (;;) count += pressed(0), draw(), count += 10 * pressed(1), draw();
  } else if (shape == EACH_BUTTON) {
    for (uint8_t button = 0; button < 2; button++) {
      if (pressed(button)) count += 1 + button, delay(50);
    }
  } else {
    if (pressed(0)) {
      count++;
      if (shape == EARLY_RETURN) return;
      if (shape == PAUSE_AFTER_PRESS) delay(200);
      for (uint8_t i = 0; shape == ANIMATION && i < 5; i++) count += 3, draw(), delay(10);
    }
    if (pressed(1)) count--;
  }
  if (shape != DRAW_THEN_READ) draw();
  if (shape != NO_WAIT) delay(20);
}
