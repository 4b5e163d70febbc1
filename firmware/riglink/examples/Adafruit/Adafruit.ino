// A dot that two buttons move, on an SSD1306 with Adafruit's library. The three RigLink lines are all that the rig needs.
#include <Adafruit_SSD1306.h>

Adafruit_SSD1306 display(128, 64, &Wire);

#include <RigLink.h>
RIGLINK_SCREEN(display.getBuffer(), 128, 64, RIGLINK_MONO, display.display());
RIGLINK_BUTTONS("left right", 4, 5);

int x;

void show() {
  display.clearDisplay();
  display.fillRect(x, 30, 4, 4, SSD1306_WHITE);
  display.display();
}

void setup() {
  pinMode(4, INPUT_PULLUP);
  pinMode(5, INPUT_PULLUP);
  display.begin(SSD1306_SWITCHCAPVCC, 0x3C);
  randomSeed(analogRead(A0));
  x = random(125);
  show();
}

void loop() {
  const int step = (digitalRead(5) == LOW) - (digitalRead(4) == LOW);
  if (step) {
    x = constrain(x + step, 0, 124);
    show();
  }
  delay(20);
}
