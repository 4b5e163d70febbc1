// An I2S amplifier, through whichever driver the installed Arduino core has.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace amplifier {

constexpr int BLOCK = 128;  // frames in each of the driver's buffers

// Frames are two 16-bit samples. The chip's own 16-bit mono mode would swap each pair of them.
bool begin(uint32_t rate, int bitClockPin, int wordClockPin, int dataPin);

// Never waits: what the driver has no room for is dropped. While nothing is written, it plays silence.
void write(const void *frames, size_t bytes);

}  // namespace amplifier
