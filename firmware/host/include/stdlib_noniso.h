// What the chip's C library has, and this computer's may lack.
#pragma once

#include <esp_err.h>

HOST_BEGIN_C
char *itoa(int value, char *text, int base);
char *ltoa(long value, char *text, int base);
char *utoa(unsigned value, char *text, int base);
char *ultoa(unsigned long value, char *text, int base);
char *dtostrf(double value, signed char width, unsigned char decimals, char *text);
#if defined(__GLIBC__) && __GLIBC_MINOR__ < 38
size_t strlcpy(char *to, const char *from, size_t room);
#endif
HOST_END_C
