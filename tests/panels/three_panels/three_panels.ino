// A character LCD on pins, a MAX7219 on a bus in software, and an ILI9341 on the chip's SPI.
#include <SPI.h>

const uint8_t LCD_RS = A0, LCD_RW = A1, LCD_ENABLE = A2, LCD_D4 = 4;
const uint8_t MATRIX_CLOCK = 2, MATRIX_DATA = 3, MATRIX_LOAD = 8;
const uint8_t TFT_DC = 9, TFT_CS = 10;

void lcdHalf(uint8_t half) {
  digitalWrite(LCD_RW, LOW);
  for (uint8_t bit = 0; bit < 4; bit++) {
    pinMode(LCD_D4 + bit, OUTPUT);
    digitalWrite(LCD_D4 + bit, half >> bit & 1);
  }
  digitalWrite(LCD_ENABLE, HIGH);
  digitalWrite(LCD_ENABLE, LOW);
}

bool lcdIsBusy() {
  for (uint8_t bit = 0; bit < 4; bit++) pinMode(LCD_D4 + bit, INPUT);
  digitalWrite(LCD_RS, LOW);
  digitalWrite(LCD_RW, HIGH);
  digitalWrite(LCD_ENABLE, HIGH);
  bool busy = digitalRead(LCD_D4 + 3);
  digitalWrite(LCD_ENABLE, LOW);
  digitalWrite(LCD_ENABLE, HIGH);
  digitalWrite(LCD_ENABLE, LOW);
  return busy;
}

// Returns whether it had to wait.
bool lcdSend(uint8_t rs, uint8_t byte) {
  bool waited = false;
  while (lcdIsBusy()) waited = true;
  digitalWrite(LCD_RS, rs);
  lcdHalf(byte >> 4);
  lcdHalf(byte);
  return waited;
}

void lcdPrint(const char *text) {
  while (*text) lcdSend(HIGH, *text++);
}

void matrixSend(uint8_t address, uint8_t value) {
  digitalWrite(MATRIX_LOAD, LOW);
  shiftOut(MATRIX_DATA, MATRIX_CLOCK, MSBFIRST, address);
  shiftOut(MATRIX_DATA, MATRIX_CLOCK, MSBFIRST, value);
  digitalWrite(MATRIX_LOAD, HIGH);
}

// Sends a command and one more byte, and returns what came back during that.
uint8_t tftSend(uint8_t command, uint8_t argument = 0) {
  digitalWrite(TFT_DC, LOW);
  SPI.transfer(command);
  digitalWrite(TFT_DC, HIGH);
  return SPI.transfer(argument);
}

void setup() {
  const uint8_t outputs[] = {LCD_RS, LCD_RW, LCD_ENABLE, MATRIX_CLOCK, MATRIX_DATA, MATRIX_LOAD, TFT_DC};
  for (uint8_t pin : outputs) pinMode(pin, OUTPUT);

  matrixSend(0x0B, 7);
  for (uint8_t row = 0; row < 8; row++) matrixSend(row + 1, 0x80 >> row);
  matrixSend(0x0C, 1);

  SPI.begin();
  SPI.setClockDivider(SPI_CLOCK_DIV2);
  digitalWrite(TFT_CS, LOW);
  tftSend(0x11);
  tftSend(0x29);
  tftSend(0x3A, 0x55);
  tftSend(0x36, 0x48);
  tftSend(0x2C, 0xF8);
  for (uint32_t at = 1; at < 2UL * 240 * 320; at++) SPI.transfer(at % 2 ? 0 : 0xF8);
  tftSend(0xD9, 0x12);
  uint8_t high = tftSend(0xD3);
  uint8_t low = SPI.transfer(0);
  uint8_t power = tftSend(0x0A);
  tftSend(0x04);
  digitalWrite(TFT_CS, HIGH);
  uint8_t unselected = SPI.transfer(0);

  lcdHalf(2);
  lcdSend(LOW, 0x28);
  lcdSend(LOW, 0x01);
  bool waited = lcdSend(LOW, 0x0C);
  char row[17];
  sprintf(row, "%02X%02X %02X %02X", high, low, power, unselected);
  lcdPrint(row);
  lcdSend(LOW, 0xC0);
  lcdPrint(waited ? "waited" : "never busy");
}

void loop() {}
