// Boots and reboots the sketch, and keeps its time.
#include <Arduino.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

host::Wiring host::wiring;
EspClass ESP;

extern uint8_t __start_rtc_noinit[], __stop_rtc_noinit[];  // the linker's bounds of that section
static RTC_NOINIT_ATTR __attribute__((used)) uint8_t neverEmpty;
static const char RTC_FILE[] = "TICKRIG_RTC_FD";
static char **commandLine;
static uint64_t bootUs;
static bool inSetup = true;

static uint64_t clockUs() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

unsigned long micros() { return uint32_t(clockUs() - bootUs); }
unsigned long millis() { return uint32_t((clockUs() - bootUs) / 1000); }
void delayMicroseconds(uint32_t us) { bootUs -= us; }  // too short for a process to sleep

void delay(uint32_t ms) {
  if (inSetup) {
    bootUs -= ms * 1000ULL;  // the wait is for hardware that is not there, so only the clock moves
  } else {
    Serial.flush();
    poll(nullptr, 0, ms);
  }
}

static size_t rtcSize() { return uintptr_t(__stop_rtc_noinit) - uintptr_t(__start_rtc_noinit); }

// The process starts afresh, with every variable as it was at power-on but for those in RTC memory.
void EspClass::restart() {
  Serial.flush();
  int file = memfd_create("rtc", 0);
  char number[12];
  snprintf(number, sizeof number, "%d", file);
  setenv(RTC_FILE, number, true);
  if (write(file, __start_rtc_noinit, rtcSize()) > 0) execv(commandLine[0], commandLine);
  perror("restart");
  abort();
}

// Fills RTC memory, and says whether this boot is a restart.
static bool restoreRtc() {
  memset(__start_rtc_noinit, 0xA5, rtcSize());
  const char *number = getenv(RTC_FILE);
  if (!number) return false;
  int file = atoi(number);
  bool restored = pread(file, __start_rtc_noinit, rtcSize(), 0) > 0;
  close(file);
  return restored;
}

// What the chip's ROM says on the serial port, after a glitch on the line. No firmware can stop it.
static void printBootLog(bool restarted) {
  printf("\xFF\xC0"
         "ets Jul 29 2019 12:21:46\r\n\r\nrst:%s,boot:0x13 (SPI_FAST_FLASH_BOOT)\r\nconfigsip: 0, SPIWP:0xee\r\n"
         "mode:DIO, clock div:2\r\nload:0x3fff0030,len:1184\r\nload:0x40078000,len:13232\r\nentry 0x400805e4\r\n",
         restarted ? "0xc (SW_CPU_RESET)" : "0x1 (POWERON_RESET)");
}

// This has a thread of its own, so that it ends even a sketch that hangs.
static void *dieWithTheRig(void *) {
  pollfd pipe = {host::wiring.tap, 0, 0};
  while (poll(&pipe, 1, -1) < 1) continue;
  _exit(0);
}

int main(int count, char **words) {
  if (count != 8) return fputs("This is a host build of an ESP32 sketch, which only rig can run.\n", stderr), 2;
  commandLine = words;
  auto next = [&] { return atoi(*++words); };
  host::wiring = {next(), next(), next(), next(), next(), next(), next()};
  bootUs = clockUs();
  pthread_t watcher;
  pthread_create(&watcher, nullptr, dieWithTheRig, nullptr);
  host::tap(host::BOOT);
  printBootLog(restoreRtc());
  setup();
  inSetup = false;
  for (;;) loop();
}
