// The Arduino core's C calls: pins, time, the converter, the LED controller and the hardware timers.
#pragma once

#include <esp_sleep.h>
#include <esp_timer.h>
#include <freertos/event_groups.h>
#include <freertos/queue.h>
#include <freertos/timers.h>

#include "esp32-hal-i2c.h"
#include "esp32-hal-spi.h"

#define LOW 0
#define HIGH 1
#define INPUT 0x01
#define OUTPUT 0x03
#define PULLUP 0x04
#define INPUT_PULLUP 0x05
#define PULLDOWN 0x08
#define INPUT_PULLDOWN 0x09
#define OPEN_DRAIN 0x10
#define OUTPUT_OPEN_DRAIN 0x13
#define ANALOG 0xC0
#define RISING 0x01
#define FALLING 0x02
#define CHANGE 0x03
#define ONLOW 0x04
#define ONHIGH 0x05

#define digitalPinIsValid(pin) ((pin) < 40)
#define digitalPinCanOutput(pin) ((pin) < 34)
#define digitalPinToInterrupt(pin) ((pin) < 40 ? (pin) : -1)

// Code that writes through these pointers is seen only at its next call of pinMode() or digitalWrite().
#define digitalPinToPort(pin) ((pin) > 31)
#define digitalPinToBitMask(pin) (1U << ((pin) & 31))
#define portOutputRegister(port) (hostOutputLatch + (port))
#define portInputRegister(port) (hostInputLevels + (port))

#define log_e ESP_LOGE
#define log_w ESP_LOGE
#define log_i ESP_LOGE
#define log_d ESP_LOGE
#define log_v ESP_LOGE

HOST_BEGIN_C
extern volatile uint32_t hostOutputLatch[2], hostInputLevels[2];

void pinMode(uint8_t pin, uint8_t mode);
void attachInterrupt(uint8_t pin, void (*handler)(void), int mode);
void attachInterruptArg(uint8_t pin, void (*handler)(void *), void *argument, int mode);
void detachInterrupt(uint8_t pin);

// TFT_eSPI turns a panel's data pin round with these to read from it. Reads give zeros whichever way it points.
#define pinMatrixInAttach(pin, signal, inverted) ((void)0)
#define pinMatrixOutAttach(pin, signal, inverted, enableInverted) ((void)0)

unsigned long millis(void);
unsigned long micros(void);
void delay(uint32_t ms);
void yield(void);

bool psramFound(void);
#define psramInit psramFound
static inline void *ps_malloc(size_t size) { return heap_caps_malloc(size, MALLOC_CAP_SPIRAM); }
static inline void *ps_calloc(size_t count, size_t size) { return psramFound() ? calloc(count, size) : NULL; }
static inline uint32_t getCpuFrequencyMhz(void) { return 240; }
static inline bool setCpuFrequencyMhz(uint32_t mhz) { return mhz <= 240; }  // code takes no time at any speed

// The whole range of the converter is always the whole supply.
typedef enum { ADC_0db, ADC_2_5db, ADC_6db, ADC_11db } adc_attenuation_t;
uint16_t analogRead(uint8_t pin);
uint32_t analogReadMilliVolts(uint8_t pin);
void analogReadResolution(uint8_t bits);
#define analogSetWidth analogReadResolution
#define analogSetAttenuation(attenuation) ((attenuation) == ADC_11db ? (void)0 : hostUnmodelled("ADC attenuation"))
#define analogSetPinAttenuation(pin, attenuation) analogSetAttenuation(attenuation)

// A pad is touched while a button on its pin is held.
typedef uint16_t touch_value_t;
touch_value_t touchRead(uint8_t pin);
void touchAttachInterrupt(uint8_t pin, void (*handler)(void), touch_value_t threshold);

// `which` is a channel, or a pin that ledcAttach() was given.
typedef enum {
  NOTE_C, NOTE_Cs, NOTE_D, NOTE_Eb, NOTE_E, NOTE_F, NOTE_Fs, NOTE_G, NOTE_Gs, NOTE_A, NOTE_Bb, NOTE_B, NOTE_MAX,
} note_t;
uint32_t ledcSetup(uint8_t channel, uint32_t hz, uint8_t bits);
void ledcAttachPin(uint8_t pin, uint8_t channel);
bool ledcAttach(uint8_t pin, uint32_t hz, uint8_t bits);
bool ledcAttachChannel(uint8_t pin, uint32_t hz, uint8_t bits, uint8_t channel);
bool ledcDetach(uint8_t pin);
#define ledcDetachPin ledcDetach
bool ledcWrite(uint8_t which, uint32_t duty);
uint32_t ledcWriteTone(uint8_t which, uint32_t hz);
uint32_t ledcWriteNote(uint8_t which, note_t note, uint8_t octave);
uint32_t ledcChangeFrequency(uint8_t which, uint32_t hz, uint8_t bits);
uint32_t ledcRead(uint8_t which);
uint32_t ledcReadFreq(uint8_t which);
void analogWrite(uint8_t pin, int value);
HOST_END_C

#ifdef __cplusplus
extern "C++" {
typedef struct hw_timer_s hw_timer_t;
hw_timer_t *timerBegin(uint32_t hz);
hw_timer_t *timerBegin(uint8_t number, uint16_t divider, bool countsUp);
void timerStart(hw_timer_t *timer);
void timerStop(hw_timer_t *timer);
uint64_t timerRead(hw_timer_t *timer);
void timerWrite(hw_timer_t *timer, uint64_t count);
void timerAttachInterrupt(hw_timer_t *timer, void (*handler)(), bool edge = true);
void timerAlarmWrite(hw_timer_t *timer, uint64_t count, bool repeats);
void timerSetAlarmEnabled(hw_timer_t *timer, bool enabled);
inline void timerEnd(hw_timer_t *timer) { timerStop(timer); }
inline void timerRestart(hw_timer_t *timer) { timerWrite(timer, 0); }
inline void timerDetachInterrupt(hw_timer_t *timer) { timerAttachInterrupt(timer, nullptr); }
inline void timerAlarmEnable(hw_timer_t *timer) { timerSetAlarmEnabled(timer, true); }
inline void timerAlarmDisable(hw_timer_t *timer) { timerSetAlarmEnabled(timer, false); }
inline void timerAlarm(hw_timer_t *timer, uint64_t count, bool repeats, uint64_t reloadWith) {
  if (reloadWith) hostUnmodelled("a hardware timer that starts again from other than 0");
  timerAlarmWrite(timer, count, repeats);
  timerAlarmEnable(timer);
}
}
#endif
