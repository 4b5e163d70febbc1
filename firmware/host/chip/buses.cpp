// Finds which of the circuit's buses a pair of pins is, and decodes those that the sketch clocks by itself.
#include <set>

#include "chip.h"

namespace host {

std::vector<Bus> buses;
std::string addresses;

int useBus(bool isSpi, int clock, int data) {
  static std::set<int> used;
  const int pins = uint8_t(clock) << 8 | uint8_t(data);
  if (used.insert(isSpi << 16 | pins).second) report(Report::BusUsed, isSpi, pins);
  for (size_t index = 0; index < buses.size(); index++) {
    if (buses[index].isSpi == isSpi && buses[index].clock == clock && buses[index].data == data) return index;
  }
  return -1;
}

bool answers(int bus, int address, bool reading) {
  noteTraffic();
  askRigIfStale();
  if (bus >= 0 && size_t(address) < addresses.size() && addresses[address] == bus + 1) return true;
  report(Report::I2cUnanswered, address, reading);
  return false;
}

// Panels take each bit as the clock rises, the highest first.
static void decodeSpi(Bus &bus, Pins changed) {
  if (changed & bus.selects) bus.bits = 0;
  if (!(changed & levels & only(bus.clock))) return;
  bus.byte = bus.byte << 1 | ((levels & only(bus.data)) != 0);
  if (++bus.bits < 8) return;
  bus.bits = 0;
  noteTraffic();
  reportJoined(Report::Spi, &bus - &buses[0], (levels | ~outputs) & bus.selects, &bus.byte, 1);
}

static void holdData(const Bus &bus, bool low) {
  at(now, [pin = bus.data, low] { drivePin(pin, low ? 0 : 2); });
}

static void fetchByte(Bus &bus, bool first) {
  report(Report::I2cRead, bus.address * 2 + first, 1);
  bus.byte = askRig()[0];
}

// After the eighth bit of a byte.
static void acknowledge(Bus &bus) {
  if (bus.state == Bus::Writing) bus.written += char(bus.byte);
  if (bus.state == Bus::Address) {
    bus.address = bus.byte >> 1;
    if (!answers(&bus - &buses[0], bus.address, bus.byte & 1)) bus.state = Bus::Idle;
  }
  holdData(bus, bus.state == Bus::Address || bus.state == Bus::Writing);
}

// UM10204, sections 3.1.4 to 3.1.6. `bits` counts the clock's rises, of which the ninth is the acknowledge.
static void decodeI2c(Bus &bus, Pins changed) {
  const bool clock = levels & only(bus.clock), data = levels & only(bus.data);
  if (!(changed & only(bus.clock))) {
    if (!clock || !(changed & only(bus.data))) return;
    if (bus.state == Bus::Writing) report(Report::I2cWrite, bus.address, 0, bus.written.data(), bus.written.size());
    bus.written.clear();
    bus.state = data ? Bus::Idle : Bus::Address;
    bus.bits = 0;
  } else if (bus.state == Bus::Idle) {
    return;
  } else if (clock) {
    if (++bus.bits <= 8 && bus.state != Bus::Reading) bus.byte = bus.byte << 1 | data;
    if (bus.bits == 9 && bus.state == Bus::Reading && data) bus.state = Bus::Idle;
  } else if (bus.bits == 8) {
    acknowledge(bus);
  } else {
    if (bus.bits == 9) {
      const bool first = bus.state == Bus::Address;
      if (first) bus.state = bus.byte & 1 ? Bus::Reading : Bus::Writing;
      bus.bits = 0;
      if (bus.state == Bus::Reading) fetchByte(bus, first);
      if (bus.state == Bus::Writing) holdData(bus, false);
    }
    if (bus.state == Bus::Reading) holdData(bus, !(bus.byte << bus.bits & 0x80));
  }
}

void decodeBuses(Pins changed) {
  for (Bus &bus : buses) bus.isSpi ? decodeSpi(bus, changed) : decodeI2c(bus, changed);
}

}  // namespace host
