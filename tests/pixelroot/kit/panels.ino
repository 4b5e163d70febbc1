// One OLED, by each way that sketches and libraries have of reaching it. Every picture is a single lit column.
#include <SPI.h>
#include <driver/spi_master.h>
#include <soc/spi_reg.h>

const int CLOCK = 32, DATA = 33, DC = 2;
const uint8_t WAKE[] = {0x8D, 0x14, 0xA1, 0xC8, 0x20, 0, 0xAF};
uint8_t frame[1024];

void paint(int column) {
  for (int at = 0; at < 1024; at++) frame[at] = at % 128 == column ? 0xFF : 0;
}

void sendOnWire(uint8_t control, const uint8_t *bytes, int count) {
  Wire.beginTransmission(OLED);
  Wire.write(control);
  Wire.write(bytes, count);
  Wire.endTransmission();
}

void drawColumn(int column) {
  paint(column);
  for (int at = 0; at < 1024; at += 64) sendOnWire(0x40, frame + at, 64);
}

void startOled() {
  Wire.begin(DATA, CLOCK, 400000);
  Wire.begin();  // as a library would, which changes nothing
  sendOnWire(0, WAKE, sizeof WAKE);
  drawColumn(0);
}

// As TFT_eSPI does it: commands through the registers, and pixels by DMA.
void drawByRegisters() {
  SPI.begin(CLOCK, -1, DATA);
  pinMode(DC, OUTPUT);
  volatile uint32_t *command = (volatile uint32_t *)SPI_CMD_REG(VSPI);
  for (uint8_t byte : WAKE) {
    while (*command & SPI_USR) continue;
    WRITE_PERI_REG(SPI_MOSI_DLEN_REG(VSPI), 7);
    WRITE_PERI_REG(SPI_W0_REG(VSPI), byte);
    *command = SPI_USR;
  }
  GPIO.out_w1ts = 1 << DC;

  spi_device_interface_config_t config = {};
  config.clock_speed_hz = 8000000;
  config.spics_io_num = -1;
  spi_device_handle_t device;
  spi_bus_add_device(VSPI_HOST, &config, &device);
  paint(5);
  spi_transaction_t transaction = {}, *finished;
  transaction.length = 8 * sizeof frame;
  transaction.tx_buffer = frame;
  spi_device_queue_trans(device, &transaction, portMAX_DELAY);
  spi_device_get_trans_result(device, &finished, portMAX_DELAY);
}

void drawByShifting() {
  for (int pin : {CLOCK, DATA, DC}) pinMode(pin, OUTPUT);
  for (uint8_t byte : WAKE) shiftOut(DATA, CLOCK, MSBFIRST, byte);
  digitalWrite(DC, HIGH);
  paint(5);
  for (uint8_t byte : frame) shiftOut(DATA, CLOCK, MSBFIRST, byte);
}

void setLine(int pin, bool high) { pinMode(pin, high ? INPUT_PULLUP : OUTPUT); }

bool clockBit(bool high) {
  setLine(DATA, high);
  setLine(CLOCK, true);
  bool level = digitalRead(DATA);
  setLine(CLOCK, false);
  return level;
}

// Gives the eight bits that were on the line, and then the acknowledge.
int clockByte(uint8_t byte) {
  int seen = 0;
  for (int place = 7; place >= 0; place--) seen = seen << 1 | clockBit(bitRead(byte, place));
  return seen << 1 | clockBit(true);
}

void startSoftly(uint8_t address, bool reading) {
  setLine(DATA, true);
  setLine(CLOCK, true);
  setLine(DATA, false);
  setLine(CLOCK, false);
  Serial.print(clockByte(address << 1 | reading) & 1 ? "nack " : "ack ");
}

void drawBySoftI2c() {
  startSoftly(OLED, false);
  clockByte(0);
  for (uint8_t byte : WAKE) clockByte(byte);
  startSoftly(OLED, false);
  clockByte(0x40);
  paint(5);
  for (uint8_t byte : frame) clockByte(byte);
  startSoftly(0x11, false);
  startSoftly(CLOCK_CHIP, false);
  clockByte(6);  // the year
  startSoftly(CLOCK_CHIP, true);
  Serial.printf("%02x ", clockByte(0xFF) >> 1);
}
