// The names of the converter's channels. It is reached through I2S here, and has no calls of its own.
#pragma once

typedef enum { DAC_CHANNEL_1, DAC_CHANNEL_2, DAC_CHANNEL_MAX } dac_channel_t;
