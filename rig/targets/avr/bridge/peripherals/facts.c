// Looks names up in the chip's table: sorted lines of one length, each a name and a number. See datasheet.py.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "internal.h"

enum { NAME_WIDTH = 24, LINE_WIDTH = 32 };

static int compare_names(const void *name, const void *line) {
  size_t length = strlen(name);
  int order = strncmp(name, line, length);
  return order ? order : ' ' - ((const char *)line)[length];
}

static int look_up(const Peripherals *p, const char *format, va_list arguments) {
  char name[NAME_WIDTH];
  vsnprintf(name, sizeof name, format, arguments);
  const char *line = bsearch(name, p->facts, p->facts_length / LINE_WIDTH, LINE_WIDTH, compare_names);
  return line ? atoi(line + NAME_WIDTH) : ABSENT;
}

static void listen_to(Peripherals *p, Unit unit, int address) {
  if (address != ABSENT && unit != UNIT_NONE) p->registers[address].listeners |= 1 << unit;
}

int fact(const Peripherals *p, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int value = look_up(p, format, arguments);
  va_end(arguments);
  return value;
}

int find_register(Peripherals *p, Unit unit, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int address = look_up(p, format, arguments);
  va_end(arguments);
  listen_to(p, unit, address);
  return address;
}

IoBit find_bit(Peripherals *p, Unit unit, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  IoBit bit = look_up(p, format, arguments);
  va_end(arguments);
  listen_to(p, unit, address_of(bit));
  return bit;
}

IoField find_field(Peripherals *p, Unit unit, const char *format, ...) {
  char stem[NAME_WIDTH];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(stem, sizeof stem, format, arguments);
  va_end(arguments);
  IoField field;
  for (int i = 0; i < MOST_FIELD_BITS; i++) field.bits[i] = find_bit(p, unit, "%s%d", stem, i);
  return field;
}
