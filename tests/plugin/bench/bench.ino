// One sketch for the tests of the `device` fixture. The seed, which is A0's reading, picks how it misbehaves.
#include <EEPROM.h>
#include <Wire.h>

enum Mode { RIGHT, PANEL_OFF, NO_PUMP, NO_PICTURE, BLANK, HANGS, CRASHES };

const uint8_t BUTTON = 2, LED = 5, CLK = 3, DT = 4;
int mode, clicks;
volatile bool ready;
bool clkWasHigh = true;

void send(uint8_t control, uint8_t value) {
  Wire.beginTransmission(0x3C);
  Wire.write(control);
  for (uint8_t i = 0; i < (control ? 16 : 1); i++) Wire.write(value);
  Wire.endTransmission();
}

void show(uint8_t stripes) {
  for (uint8_t i = 0; i < 64; i++) send(0x40, stripes);
}

void setup() {
  mode = analogRead(A0);
  Serial.begin(115200);
  Serial.print("boots ");
  EEPROM.write(0, EEPROM.read(0) + 1);
  Serial.println(EEPROM.read(0));
  pinMode(BUTTON, INPUT_PULLUP);
  pinMode(LED, OUTPUT);
  Wire.begin();
  Wire.setClock(400000);
  const uint8_t setUp[] = {0x8D, uint8_t(mode == NO_PUMP ? 0x10 : 0x14), 0x20, 0x00, 0xA1, 0xC8};
  for (uint8_t command : setUp) send(0, command);
  if (mode != PANEL_OFF) send(0, 0xAF);
  if (mode != NO_PICTURE) show(mode == BLANK ? 0 : 0x0F);
}

void loop() {
  if (digitalRead(BUTTON) == LOW) {
    show(0x33);
    if (mode == HANGS) {
      noInterrupts();
      while (!ready) {}
    }
  }
  const bool clk = digitalRead(CLK);
  if (clkWasHigh && !clk) clicks += digitalRead(DT) ? 1 : -1;
  clkWasHigh = clk;
  digitalWrite(LED, analogRead(A1) > 512);
  if (mode == CRASHES && analogRead(A1) > 1000) ((void (*)())0)();
  switch (Serial.read()) {
    case 'c':
      Serial.print("clicks ");
      Serial.println(clicks);
      break;
    case 'm':
      Serial.print("millis ");
      Serial.println(millis());
      break;
  }
  delay(2);
}
