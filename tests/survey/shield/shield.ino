// An LCD keypad shield, with an OLED, a clock chip, a buzzer, a keypad, and an I2C sensor that the rig lacks.
#include <Wire.h>

const uint8_t RS = 8, ENABLE = 9, D4 = 4, BUZZER = 3;
const uint8_t ROWS[] = {A1, A2, A3}, COLUMNS[] = {11, 12, 13};
const uint8_t CLOCK = 0x68, SENSOR = 0x48, OLED = 0x3D;

void half(uint8_t bits) {
  for (uint8_t bit = 0; bit < 4; bit++) digitalWrite(D4 + bit, bits >> bit & 1);
  digitalWrite(ENABLE, HIGH);
  digitalWrite(ENABLE, LOW);
}

void send(uint8_t rs, uint8_t byte) {
  digitalWrite(RS, rs);
  half(byte >> 4);
  half(byte);
  delayMicroseconds(50);
}

void print(uint8_t place, const char *text) {
  send(LOW, 0x80 | place);
  while (*text) send(HIGH, *text++);
}

uint8_t readRegister(uint8_t address, uint8_t number) {
  Wire.beginTransmission(address);
  Wire.write(number);
  Wire.endTransmission();
  Wire.requestFrom(address, uint8_t(1));
  return Wire.read();
}

char scanKeypad() {
  char key = ' ';
  for (uint8_t column = 0; column < 3; column++) {
    pinMode(COLUMNS[column], OUTPUT);
    for (uint8_t row = 0; row < 3; row++) {
      if (!digitalRead(ROWS[row])) key = '1' + 3 * row + column;
    }
    pinMode(COLUMNS[column], INPUT);
  }
  return key;
}

void setup() {
  for (uint8_t pin = D4; pin <= ENABLE; pin++) pinMode(pin, OUTPUT);
  for (uint8_t pin : ROWS) pinMode(pin, INPUT_PULLUP);
  Wire.begin();
  const uint8_t toFourBits[] = {3, 3, 3, 2};
  for (uint8_t bits : toFourBits) {
    delay(20);
    half(bits);
  }
  send(LOW, 0x28);
  send(LOW, 0x0C);
  const uint8_t oledSetUp[] = {0x00, 0xA8, 31, 0xDA, 0x02, 0x8D, 0x14, 0xA1, 0xC8, 0xA5, 0xAF};
  Wire.beginTransmission(OLED);
  Wire.write(oledSetUp, sizeof oledSetUp);
  Wire.endTransmission();
  tone(BUZZER, 880, 100);
}

void loop() {
  int reading = analogRead(A0);
  if (reading < 50) print(0, "right ");
  else if (reading < 180) print(0, "up    ");
  else if (reading < 330) print(0, "down  ");
  else if (reading < 520) print(0, "left  ");
  else if (reading < 800) print(0, "select");
  else print(0, "none  ");
  char row[17];
  sprintf(row, "%02X %02X %c", readRegister(CLOCK, 2), readRegister(SENSOR, 0), scanKeypad());
  print(0x40, row);
  delay(20);
}
