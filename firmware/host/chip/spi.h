// An SPI controller, which the Arduino core, ESP-IDF's driver and its registers all reach.
#pragma once

#include "chip.h"

struct spi_struct_t {
  int clock = -1, data = -1, select = -1;  // `select` is a pin that the controller itself pulls low while it sends
  int bus = -1;
  bool busIsKnown = false, lowBitFirst = false;
  uint32_t hz = 1000000;
  host::Lock lock;
  host::Time owed = 0;  // for bytes sent through the registers

  void attach(int &role, int pin);
  void put(const void *bytes, size_t size);   // in no time
  void send(const void *bytes, size_t size);  // in the time that it takes
  host::Time duration(size_t size) const { return size * 8 * host::SECOND / hz; }
};

namespace host {
const int SPI_PORTS = 4;  // numbered as the Arduino core does: HSPI is 2, and VSPI 3
extern spi_t spiPorts[SPI_PORTS];
}  // namespace host
