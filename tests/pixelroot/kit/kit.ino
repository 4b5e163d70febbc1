// A sketch without RigLink. Each line sent to its serial port names something to do; the answer ends in "done".
#include <EEPROM.h>
#include <Preferences.h>
#include <SPIFFS.h>
#include <Ticker.h>
#include <Wire.h>
#include <driver/i2s.h>

const int BUTTON = 4, BELL = 5, KNOB = 35, BUZZER = 25, SENSOR = 15, ROWS[] = {12, 13}, COLUMNS[] = {14, 27};
const int OLED = 0x3C, CLOCK_CHIP = 0x68;

RTC_DATA_ATTR int boots;
volatile int rings, zero, past = 4;
int presses, numbers[4];

void setup() {
  Serial.begin(115200);
  Serial.printf("boot %d\n", ++boots);
  pinMode(BUTTON, INPUT_PULLUP);
  pinMode(BELL, INPUT_PULLUP);
  pinMode(LED_BUILTIN, INPUT);
  if (time(nullptr) < 100) startOled();  // which is the seed
  if (time(nullptr) == 7 && !answers(0x50)) while (true) continue;
  if (time(nullptr) == 8) while (!answers(0x50)) delay(100);
  if (time(nullptr) == 9) while (true) continue;
}

void loop() {
  if (digitalRead(BUTTON) == LOW) {
    while (digitalRead(BUTTON) == LOW) delay(5);
    drawColumn(++presses);
  }
  if (Serial.available()) {
    obey(Serial.readStringUntil('\n'));
    Serial.println("done");
  }
}

void obey(String order) {
  if (order == "text") printText();
  if (order == "clock") readClockChip();
  if (order == "knob") Serial.println(analogRead(KNOB));
  if (order == "touch") Serial.println(touchRead(BELL) < 40);
  if (order == "keys") scanKeys();
  if (order == "sensor") timeSensor();
  if (order == "tones") playTones();
  if (order == "stream") streamSound();
  if (order == "store") store();
  if (order == "chance") Serial.println(random(1000000));
  if (order == "listen") attachInterrupt(BELL, [] { rings++; }, FALLING);
  if (order == "await") while (!rings) continue;
  if (order == "timers") countTimers();
  if (order == "tasks") startTasks();
  if (order == "registers") drawByRegisters();
  if (order == "shift") drawByShifting();
  if (order == "soft i2c") drawBySoftI2c();
  if (order == "big") Serial.println(malloc(240 * 240 * 2) ? "fits" : "null");
  if (order == "restart") ESP.restart();
  if (order == "sleep") sleepUntilBell();
  goWrong(order);
}

void goWrong(String order) {
  if (order == "spin") while (true) continue;
  if (order == "count") while (!rings) zero = 0;
  if (order == "dawdle") while (true) delay(10);
  if (order == "masked") for (noInterrupts();;) millis();
  if (order == "handler") attachInterrupt(BELL, [] { drawColumn(1); }, ONHIGH);
  if (order == "return") xTaskCreate([](void *) {}, "brief", 2048, nullptr, 1, nullptr);
  if (order == "files") SPIFFS.begin();
  if (order == "index") numbers[past] = 1;
  if (order == "divide") Serial.println(1000 / zero);
  if (order == "null") Serial.println(*(volatile int *)(size_t)zero);
  if (order == "freed") {
    int *volatile block = new int;
    delete block;
    Serial.println(*block);
  }
  if (order == "deadlock") {
    SemaphoreHandle_t mutex = xSemaphoreCreateMutex();
    xSemaphoreTake(mutex, portMAX_DELAY);
    xSemaphoreTake(mutex, portMAX_DELAY);
  }
}

void printText() {
  String text = String("  pi is ") + String(PI, 3) + ' ' + String(-1, HEX);
  text.trim();
  text.replace("is", "=");
  text += text;
  Serial.println(text.substring(text.length() / 2));
  Serial.println(-2, HEX);
  printf("%d\n", text.substring(99).isEmpty());
}

bool answers(int address) {
  Wire.beginTransmission(address);
  return Wire.endTransmission() == 0;
}

void readClockChip() {
  Wire.beginTransmission(CLOCK_CHIP);
  Wire.write(4);  // the day of the month, and then the month and the year
  Wire.endTransmission(false);
  Wire.requestFrom(CLOCK_CHIP, 3);
  while (Wire.available()) Serial.printf("%02x ", Wire.read());
}

void scanKeys() {
  for (int row : ROWS) {
    pinMode(row, OUTPUT);
    for (int column : COLUMNS) {
      pinMode(column, INPUT_PULLUP);
      Serial.print(!digitalRead(column));
    }
    pinMode(row, INPUT);
  }
}

// A DHT22 answers a long low with a pulse of 80 us, and then 16 bits of humidity.
void timeSensor() {
  pinMode(SENSOR, OUTPUT);
  delay(2);
  pinMode(SENSOR, INPUT_PULLUP);
  pulseIn(SENSOR, HIGH);
  int tenths = 0;
  for (int place = 0; place < 16; place++) tenths = tenths << 1 | (pulseIn(SENSOR, HIGH) > 50);
  Serial.println(tenths);
}

void playTones() {
  tone(BUZZER, 440, 100);
  delay(200);
  ledcSetup(0, 1000, 8);
  ledcAttachPin(BUZZER, 0);
  ledcWriteNote(0, NOTE_A, 5);
  delay(100);
  ledcWrite(0, 0);
  delay(100);
}

// A second of samples, into a queue that holds a tenth of that.
void streamSound() {
  i2s_config_t config = {i2s_mode_t(I2S_MODE_MASTER | I2S_MODE_TX), 8000, I2S_BITS_PER_SAMPLE_16BIT};
  config.dma_buf_count = 8;
  config.dma_buf_len = 100;
  i2s_driver_install(I2S_NUM_0, &config, 0, nullptr);
  static int16_t frames[8000][2];
  size_t written;
  i2s_write(I2S_NUM_0, frames, sizeof frames, &written, 0);
  Serial.println(written / sizeof frames[0]);
  unsigned long start = millis();
  i2s_write(I2S_NUM_0, frames, sizeof frames, &written, portMAX_DELAY);
  Serial.println((millis() - start + 50) / 100);
}

void store() {
  EEPROM.begin(2);
  Serial.printf("%d %d ", EEPROM.read(0), EEPROM.read(1));
  EEPROM.write(0, 10);
  EEPROM.commit();
  EEPROM.write(1, 20);  // never committed
  Preferences kept;
  kept.begin("kit");
  Serial.printf("%d %s %d ", kept.getInt("count"), kept.getString("name", "none").c_str(), kept.getUChar("count", 9));
  kept.putInt("count", kept.getInt("count") + 1);
  kept.putString("name", "Ada");
  Serial.println(kept.putInt("a key that is too long", 1));
}

void countTimers() {
  static volatile int interrupts, calls;
  hw_timer_t *timer = timerBegin(0, 80, true);
  timerAttachInterrupt(timer, [] { interrupts++; }, true);
  timerAlarmWrite(timer, 1000, true);
  timerAlarmEnable(timer);
  Ticker ticker;
  ticker.attach_ms(10, [] { calls++; });
  delayMicroseconds(100500);
  Serial.printf("%d %d\n", interrupts, calls);
  timerEnd(timer);
}

void startTasks() {
  static QueueHandle_t queue = xQueueCreate(1, sizeof(int));
  static TaskHandle_t starter = xTaskGetCurrentTaskHandle();
  static TickType_t start = xTaskGetTickCount();
  auto consume = [](void *) {
    for (int number; xQueueReceive(queue, &number, 100);) {
      Serial.printf("got%d@%d ", number, xTaskGetTickCount() - start);
    }
    xTaskNotifyGive(starter);
    vTaskDelete(nullptr);
  };
  auto produce = [](void *) {
    TickType_t last = start;
    for (int number = 1; number <= 3; number++) {
      vTaskDelayUntil(&last, 20);
      xQueueSend(queue, &number, portMAX_DELAY);
    }
    vTaskDelete(nullptr);
  };
  xTaskCreate(consume, "consume", 2048, nullptr, 3, nullptr);
  xTaskCreatePinnedToCore(produce, "produce", 2048, nullptr, 2, nullptr, 0);
  ulTaskNotifyTake(pdTRUE, portMAX_DELAY);
  Serial.printf("end@%d ", xTaskGetTickCount() - start);
}

void sleepUntilBell() {
  esp_sleep_enable_ext0_wakeup(gpio_num_t(BELL), LOW);
  esp_deep_sleep_start();
}
