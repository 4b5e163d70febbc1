// Not our game, and not written like it: an RGB565 buffer sent whole, a chip select, a clock, and a second tab.
#include <SPI.h>

uint16_t canvas[240 * 240];

#include <RigLink.h>
RIGLINK_SCREEN(canvas, 240, 240, RIGLINK_RGB565);
RIGLINK_BUTTONS("paint crash hang overrun overflow reboot spin", 13, 14, 15, 16, 17, 18, 19);

const int CS = 5, DC = 2;
int painted;
volatile int big = 2147483647, past = 240 * 240;
unsigned long paintedAt;

void setup() {
  for (int pin = 13; pin <= 19; pin++) pinMode(pin, INPUT_PULLUP);
  Serial.begin(115200);
  Serial.print(F("painter "));
  Serial.println(255, HEX);
  randomSeed(analogRead(A0));
  startPanel();
}

void loop() {
  if (held(13) && millis() - paintedAt >= 40) {
    paintedAt = millis();
    canvas[painted++] = random(0x10000);
    show();
  }
  if (held(14)) abort();
  if (held(15)) for (;;) show();
  if (held(16)) canvas[past] = 1;
  if (held(17)) big = big + 1;
  if (held(18)) ESP.restart();
  if (held(19)) for (;;) big = 0;
  delay(20);
}

bool held(int pin) { return digitalRead(pin) == LOW; }
