// This end of the line to the rig, as records.h describes it.
#include <execinfo.h>
#include <sys/mman.h>
#include <unistd.h>

#include "task.h"

namespace host {

Setup given;
Time now, bootTime;
void *interruptedAt;

static const int MOST_CALLS_REPORTED = 32;
static const Time LONGEST_JOINED = MS;  // so that a panel can tell a pause from a long write

static Log *sharedLog;
static Record newest;
static uint64_t newestAt, ticksLeft;
static bool tickHadReports, pinsReported;
static std::string answer;
static Time runUntil = NEVER, stopSetFor = NEVER;

static void readOrders(void *into, size_t size) {
  static char buffer[4096];
  static size_t start, end;
  for (char *at = static_cast<char *>(into); size;) {
    if (start == end) {
      ssize_t count = read(STDIN_FILENO, buffer, sizeof buffer);
      if (count <= 0) _exit(0);  // the rig has gone
      start = 0;
      end = count;
    }
    size_t count = std::min(size, end - start);
    memcpy(at, buffer + start, count);
    at += count;
    start += count;
    size -= count;
  }
}

// One alarm at a time serves for the end of the run, which the rig mostly moves on before it is reached.
static void stopInTime() {
  if (runUntil >= stopSetFor) return;
  at(stopSetFor = runUntil, [time = runUntil] {
    if (time != stopSetFor) return;
    stopSetFor = NEVER;
    if (now >= runUntil) askRig();
    stopInTime();
  });
}

static void obey(const Record &order, const std::string &data) {
  switch (Order(order.kind)) {
    case Order::Run:
      ticksLeft = order.a;
      runUntil = order.time;
      return stopInTime();
    case Order::Boot:
      now = bootTime = order.time;
      return restoreChip(order.a, order.b, data);
    case Order::Setup:
      memcpy(&given, data.data(), sizeof given);
      return;
    case Order::Bus:
      buses.push_back({order.a != 0, int(order.b >> 8), int(order.b & 0xFF), 0});
      memcpy(&buses.back().selects, data.data(), sizeof(Pins));
      return;
    case Order::Addresses:
      addresses = data;
      return;
    case Order::Drive:
      return at(order.time, [pin = order.a, level = order.b] { drivePin(pin, level); });
    case Order::Switches:
      return at(now, [data] { setSwitches(data); });
    case Order::Analog:
      readings[order.a] = order.b;
      return;
    case Order::Serial:
      return receiveSerial(data);
    case Order::Store:
      return restoreStored(data.substr(0, order.a), data.substr(order.a));
    case Order::Answer:
      answer = data;
      return;
    case Order::Where:
      return reportWhere(loopTask);
    case Order::Fork:
      return forkProcess(data, order.a, order.b);
  }
}

static void obeyOrders() {
  Record order;
  do {
    readOrders(&order, sizeof order);
    sharedLog->used = 0;
    std::string data(order.size, 0);
    readOrders(&data[0], order.size);
    obey(order, data);
  } while (Order(order.kind) != Order::Run);
  pinsReported = false;
}

const std::string &askRig() {
  sharedLog->now = now;
  if (write(STDOUT_FILENO, "", 1) != 1) _exit(0);
  obeyOrders();
  return answer;
}

void askRigIfStale() {
  if (pinsReported) askRig();
}

bool hasReports() { return sharedLog->used; }

static bool fits(size_t size) { return sharedLog->used + sizeof(Record) + size <= LOG_BYTES; }

static void append(const void *data, size_t size) {
  if (size) memcpy(sharedLog->records + sharedLog->used, data, size);
  sharedLog->used += size;
}

void report(Report kind, uint64_t a, uint64_t b, const void *data, size_t size) {
  if (!fits(size)) askRig();
  newest = {uint32_t(kind), uint32_t(size), now, now, a, b};
  newestAt = sharedLog->used;
  append(&newest, sizeof newest);
  append(data, size);
  tickHadReports = true;
  pinsReported |= kind == Report::Pins;
}

void reportJoined(Report kind, uint64_t a, uint64_t b, const void *data, size_t size) {
  bool alike = sharedLog->used && newest.kind == uint32_t(kind) && newest.a == a && newest.b == b;
  if (!alike || now - newest.time >= LONGEST_JOINED || !fits(size)) return report(kind, a, b, data, size);
  append(data, size);
  newest.size += size;
  reportLasts(0);
}

void reportLasts(Time duration) {
  newest.until = now + (given.pass ? 0 : duration);
  memcpy(sharedLog->records + newestAt, &newest, sizeof newest);
}

// The process runs on through ticks in which nothing left the chip. With RigLink, the link decides when to stop.
void tickEnded() {
  flushSpiRegisters();
  bool quiet = !tickHadReports;
  report(Report::Tick, setupHasReturned);
  tickHadReports = false;
  if (!given.linked && (--ticksLeft == 0 || !quiet)) askRig();
}

void note(const std::string &text) { report(Report::Note, 0, 0, text.data(), text.size()); }

void reportPlace(Report kind, const std::string &text, uint64_t b) {
  void *places[MOST_CALLS_REPORTED];
  int count = backtrace(places, MOST_CALLS_REPORTED);
  for (int at = 0; at < count; at++) {  // from where each call returns to, back into the call itself
    if (places[at] != interruptedAt) places[at] = static_cast<char *>(places[at]) - 1;
  }
  std::string data = text + std::string(reinterpret_cast<char *>(places), count * sizeof places[0]);
  report(kind, text.size(), b, data.data(), data.size());
}

void fail(Report kind, const std::string &text) {
  reportPlace(kind, text);
  _exit(0);
}

void powerOn() {
  const char *logFile = getenv("TICKRIG_LOG");
  if (!logFile) {
    fputs("This is a host build of an ESP32 sketch, which only rig can run.\n", stderr);
    _exit(2);
  }
  sharedLog = static_cast<Log *>(mmap(nullptr, sizeof(Log), PROT_READ | PROT_WRITE, MAP_SHARED, atoi(logFile), 0));
  openCoverage();
  adoptMainStack();
  obeyOrders();
  watchForHangs();
  openConsole();
  settlePins();
  startTicks();
}

}  // namespace host

void hostUnmodelled(const char *what) { host::fail(host::Report::Unmodelled, what); }
