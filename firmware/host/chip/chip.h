// What the files of this folder share. They stand for the chip, ESP-IDF and the Arduino core's HAL.
//
// There is one thread and one clock. Code takes no time; calls to the core, bytes on a bus and waits do.
#pragma once

#include <Arduino.h>

#include <functional>
#include <string>
#include <vector>

#include "records.h"

namespace host {

const Time US = 1000, MS = 1000 * US, SECOND = 1000 * MS, NEVER = UINT64_MAX;
// Round figures for a 240 MHz chip. What matters is that a loop which polls something lets time pass.
const Time CALL = 1 * US, PIN_CALL = 200;
const int PIN_COUNT = 40;

typedef std::function<void()> Action;
typedef std::function<bool()> Condition;

// rig.cpp
extern Setup given;
extern Time now, bootTime;
void powerOn();
void report(Report kind, uint64_t a = 0, uint64_t b = 0, const void *data = nullptr, size_t size = 0);
void reportJoined(Report kind, uint64_t a, uint64_t b, const void *data, size_t size);  // to a like one just before
void reportLasts(Time duration);  // the newest report is of bytes that take this long from now
bool hasReports();
const std::string &askRig();  // stops until the next Run, and gives the last Answer
void askRigIfStale();         // if a pin has changed, which may change what answers on a bus
void tickEnded();
void note(const std::string &text);
extern void *interruptedAt;  // by a signal, the last time
void reportPlace(Report kind, const std::string &text, uint64_t b = 0);
[[noreturn]] void fail(Report kind, const std::string &text);

// scheduler.cpp
struct Task;
extern Task *current;
extern Task *loopTask;
extern int masks;  // how many critical sections and the like the running code is in
extern bool inHandler;
extern uint64_t calls;  // to this layer, so far
extern Time horizon;    // before which nothing else happens
void at(Time time, Action action);  // hardware that acts by itself
void interrupt(Action handler);
void passTime(Time time);
bool waitUntil(Time deadline, const Condition &condition = nullptr);  // says whether the condition holds
void mask();
void unmask();

// The running code is busy for this long.
inline void spend(Time time) {
  calls++;
  if (now + time < horizon) {
    now += time;
  } else {
    passTime(time);
  }
}
inline void spendOnBus(Time time) { spend(given.pass ? 0 : time); }
inline void spendAndWake() {  // after a change that another task may be waiting for
  horizon = now;
  spend(CALL);
}
inline Time afterTicks(TickType_t ticks) {  // FreeRTOS counts whole milliseconds
  return ticks == portMAX_DELAY ? NEVER : ticks ? now - (now - bootTime) % MS + ticks * MS : now;
}

// Keeps other tasks off a bus. Its holder may take it again.
struct Lock {
  Task *holder = nullptr;
  void take();
  void give();
};

// ticks.cpp
void startTicks();
[[noreturn]] void runSketch();
void noteWait();
void noteButtonRead(int pin, void *place);
void noteTraffic();
void noteIdle(bool idle);  // the task that runs loop() begins or ends a wait that may last for ever
void noteWaited();
extern bool setupHasReturned, hasUnansweredRead;  // the last: a button has been read since the last write to a bus

// pins.cpp
extern Pins levels, outputs, drivenOutside;
inline Pins only(int pin) { return pin >= 0 && pin < PIN_COUNT ? Pins(1) << pin : 0; }
void settlePins();
void drivePin(int pin, int level);  // from outside, as in Order::Drive
void setPin(int pin, bool high);
void setSwitches(const std::string &pairs);
void noteRead(Pins pins, bool analog = false);
bool hasPinInterrupts();
extern uint16_t readings[PIN_COUNT];

// buses.cpp
struct Bus {
  bool isSpi;
  int clock, data;
  Pins selects;
  int bits = 0, address = -1;  // the rest is for decoding one that the sketch clocks by itself
  uint8_t byte = 0;
  enum { Idle, Address, Writing, Reading } state = Idle;
  std::string written = "";
};
extern std::vector<Bus> buses;
extern std::string addresses;
int useBus(bool isSpi, int clock, int data);  // the index of the bus on those pins, or -1
bool answers(int bus, int address, bool reading);
void decodeBuses(Pins changed);

// The others.
void flushSpiRegisters();
void receiveSerial(const std::string &bytes);
void openConsole();
void restoreStored(const std::string &key, const std::string &value);
void restoreChip(int resetReason, int wakeUpCause, const std::string &rtcMemory);
void watchForHangs();

// search.cpp
void openCoverage();
extern Coverage *coverage;  // null unless the rig wants it
void countBlock(void *place);
void forkProcess(const std::string &rig, uint64_t itsInput, uint64_t itsOutput);

}  // namespace host
