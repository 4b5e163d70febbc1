// UART0, which is the rig's serial port. printf() reaches it too, as on the chip.
#include <esp32-hal-uart.h>

#include <deque>

#include "chip.h"

using namespace host;

static const size_t TRANSMIT_FIFO_BYTES = 128;
static const int BITS_IN_A_FRAME = 10;

static Time byteTime = BITS_IN_A_FRAME * SECOND / 115200, sentBy, arrivedBy;
static std::deque<std::pair<Time, uint8_t>> onTheWire;
static std::deque<uint8_t> received;
static size_t receiveRoom;  // 0 while the port is closed

void host::receiveSerial(const std::string &bytes) {
  for (uint8_t byte : bytes) {
    arrivedBy = std::max(arrivedBy, now) + (given.pass || given.linked ? 0 : byteTime);
    onTheWire.push_back({arrivedBy, byte});
  }
}

static void takeArrivals() {
  for (; !onTheWire.empty() && onTheWire.front().first <= now; onTheWire.pop_front()) {
    if (given.linked && received.size() >= receiveRoom) return;  // they came in no time, so none is lost
    if (received.size() < receiveRoom) received.push_back(onTheWire.front().second);
  }
}

void hostUartOpen(uint32_t baud, size_t room) {
  takeArrivals();
  if (baud) byteTime = BITS_IN_A_FRAME * SECOND / baud;
  receiveRoom = room;
}

size_t hostUartAvailable() {
  spend(CALL);
  takeArrivals();
  if (given.linked && received.empty() && hasReports()) askRig();  // RigLink has replied, and awaits a request
  takeArrivals();
  return received.size();
}

int hostUartPeek() { return hostUartAvailable() ? received.front() : -1; }

int hostUartRead() {
  const int byte = hostUartPeek();
  if (byte >= 0) received.pop_front();
  return byte;
}

size_t hostUartRoom() {
  spend(CALL);
  return TRANSMIT_FIFO_BYTES - std::min(TRANSMIT_FIFO_BYTES, (std::max(sentBy, now) - now) / byteTime);
}

// The rig has each byte as it enters the FIFO.
void hostUartWrite(const uint8_t *bytes, size_t size) {
  for (size_t at = 0; at < size; at++) {
    const Time full = TRANSMIT_FIFO_BYTES * byteTime;
    spendOnBus(sentBy > now + full ? sentBy - now - full : 0);
    sentBy = std::max(sentBy, now) + byteTime;
    reportJoined(Report::Serial, 0, 0, bytes + at, 1);
  }
}

void hostUartFlush() { spendOnBus(std::max(sentBy, now) - now); }

static ssize_t writeConsole(void *, const char *text, size_t size) {
  hostUartWrite(reinterpret_cast<const uint8_t *>(text), size);
  return size;
}

void host::openConsole() {
  stdout = fopencookie(nullptr, "w", {nullptr, writeConsole, nullptr, nullptr});
  setvbuf(stdout, nullptr, _IONBF, 0);
  if (!given.linked) return;
  // RigLink must cope with what the ROM says after a glitch on the line. No firmware can stop it.
  printf("\xFF\xC0"
         "ets Jul 29 2019 12:21:46\r\n\r\nrst:%s,boot:0x13 (SPI_FAST_FLASH_BOOT)\r\nconfigsip: 0, SPIWP:0xee\r\n"
         "mode:DIO, clock div:2\r\nload:0x3fff0030,len:1184\r\nload:0x40078000,len:13232\r\nentry 0x400805e4\r\n",
         esp_reset_reason() == ESP_RST_POWERON ? "0x1 (POWERON_RESET)" : "0xc (SW_CPU_RESET)");
}
