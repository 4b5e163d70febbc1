// Keeps the rig busy in the way that a letter on the serial port asks for.
#include <SPI.h>

const uint8_t CLK = 2, DT = 3, LED = 6, BUZZER = 7, TFT_DC = 9, TFT_CS = 10, KNOB = A0;
const uint8_t SLEEP_OUT = 0x11, DISPLAY_ON = 0x29, COLUMNS = 0x2A, ROWS = 0x2B, WRITE = 0x2C, PIXEL_FORMAT = 0x3A;
const uint16_t WIDTH = 240, HEIGHT = 320;

volatile int clicks;
char job;
uint32_t count;

void turned() { clicks += digitalRead(DT) ? 1 : -1; }

void command(uint8_t code) {
  digitalWrite(TFT_DC, LOW);
  SPI.transfer(code);
  digitalWrite(TFT_DC, HIGH);
}

void setRange(uint8_t axis, uint16_t first, uint16_t last) {
  command(axis);
  SPI.transfer16(first);
  SPI.transfer16(last);
}

void fill(uint16_t x, uint16_t y, uint16_t width, uint16_t height, uint16_t colour) {
  digitalWrite(TFT_CS, LOW);
  setRange(COLUMNS, x, x + width - 1);
  setRange(ROWS, y, y + height - 1);
  command(WRITE);
  for (uint32_t left = (uint32_t)width * height; left; left--) SPI.transfer16(colour);
  digitalWrite(TFT_CS, HIGH);
}

void drawRowByPixels(uint32_t row) {
  for (uint16_t x = 0; x < WIDTH; x++) fill(x, row % HEIGHT, 1, 1, x * row);
}

void setup() {
  Serial.begin(115200);
  pinMode(LED, OUTPUT);
  pinMode(TFT_DC, OUTPUT);
  attachInterrupt(digitalPinToInterrupt(CLK), turned, FALLING);
  SPI.begin();
  SPI.setClockDivider(SPI_CLOCK_DIV2);
  digitalWrite(TFT_CS, LOW);
  command(SLEEP_OUT);
  command(PIXEL_FORMAT);
  SPI.transfer(0x55);  // 16 bits
  fill(0, 0, WIDTH, HEIGHT, 0x001F);
  digitalWrite(TFT_CS, LOW);
  command(DISPLAY_ON);
}

void loop() {
  if (Serial.available()) {
    job = Serial.read();
    if (job == 'c') Serial.println("clicks " + String(clicks));
    if (job == 'k') Serial.println("knob " + String(analogRead(KNOB)));
    if (job == 't') tone(BUZZER, 2000);
    if (job == 'd') analogWrite(LED, 64);
  }
  if (job == 'l') Serial.println("line " + String(++count));
  if (job == 'p') drawRowByPixels(++count);
  if (job == 'f') fill(0, 0, WIDTH, HEIGHT, ++count * 0x0841);
  if (job == 'p' || job == 'f') Serial.println("drew " + String(count));
  delay(10);
}
