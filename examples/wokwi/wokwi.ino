// A level meter: a knob sets a bar on an OLED, and an LED warns above the limit. The button, or "l" on the serial
// port, makes the present level the limit.
#include <Wire.h>

const uint8_t ADDRESS = 0x3C, KNOB = A0, BUTTON = 2, LED = 8;

uint8_t level = 255, limit = 100;

void show() {
  for (int at = 0; at < 1024; at += 16) {
    Wire.beginTransmission(ADDRESS);
    Wire.write(0x40);
    for (uint8_t x = at % 128, page = at / 128; x < at % 128 + 16; x++) {
      Wire.write(x == limit ? 0x55 : x < level && (page == 3 || page == 4) ? 0xFF : 0);
    }
    Wire.endTransmission();
  }
  digitalWrite(LED, level > limit);
  Serial.println("level " + String(level) + ", limit " + String(limit));
}

void setup() {
  Serial.begin(115200);
  pinMode(BUTTON, INPUT_PULLUP);
  pinMode(LED, OUTPUT);
  Wire.begin();
  Wire.setClock(400000);
  const uint8_t setUp[] = {0x00, 0x8D, 0x14, 0x20, 0x00, 0xA1, 0xC8, 0xAF};  // charge pump, addressing, upright, on
  Wire.beginTransmission(ADDRESS);
  Wire.write(setUp, sizeof setUp);
  Wire.endTransmission();
}

void loop() {
  const uint8_t now = analogRead(KNOB) / 8;
  const bool learns = (digitalRead(BUTTON) == LOW || Serial.read() == 'l') && limit != now;
  if (learns) limit = now;
  if (learns || now != level) {
    level = now;
    show();
  }
  delay(10);
}
