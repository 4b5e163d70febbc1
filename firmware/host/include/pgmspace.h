// On an ESP32, flash is read like RAM.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define PROGMEM
#define PGM_P const char *
#define PSTR(text) (text)

typedef uint16_t __attribute__((may_alias, aligned(1))) HostFlashWord;
typedef uint32_t __attribute__((may_alias, aligned(1))) HostFlashDword;

// Libraries read pointers as 32 bits. That works, since the program is linked to lie below 4 GB.
#define pgm_read_byte(at) (*(const uint8_t *)(uintptr_t)(at))
#define pgm_read_word(at) (*(const HostFlashWord *)(uintptr_t)(at))
#define pgm_read_dword(at) (*(const HostFlashDword *)(uintptr_t)(at))
#define pgm_read_float(at) (*(const float *)(at))
#define pgm_read_ptr(at) (*(void *const *)(at))
#define pgm_read_byte_near pgm_read_byte
#define pgm_read_word_near pgm_read_word
#define pgm_read_dword_near pgm_read_dword
#define pgm_read_byte_far pgm_read_byte

#define memcmp_P memcmp
#define memcpy_P memcpy
#define strcat_P strcat
#define strcmp_P strcmp
#define strcpy_P strcpy
#define strlen_P strlen
#define strncmp_P strncmp
#define strncpy_P strncpy
#define strstr_P strstr
#define sprintf_P sprintf
#define snprintf_P snprintf
#define vsnprintf_P vsnprintf
