// The baseline: simavr as it comes, playing the flash image on standard input for some seconds of board time.
// Something acknowledges every I2C byte, and the right button is tapped to start the game. Prints the bytes sent on
// I2C and SPI.
#include <stdio.h>
#include <stdlib.h>

#include <simavr/avr_ioport.h>
#include <simavr/avr_spi.h>
#include <simavr/avr_twi.h>
#include <simavr/sim_avr.h>

enum { HZ = 16000000, RIGHT_PIN = 5 };

static long bytes_sent;

static void acknowledge(avr_irq_t *irq, uint32_t value, void *reply) {
  avr_twi_msg_irq_t message = {.u.v = value};
  if (message.u.twi.msg & (TWI_COND_START | TWI_COND_WRITE)) {
    avr_raise_irq(reply, avr_twi_irq_msg(TWI_COND_ACK, message.u.twi.addr, 1));
    bytes_sent++;
  }
}

static void count_byte(avr_irq_t *irq, uint32_t value, void *unused) { bytes_sent++; }

static void run_until(avr_t *avr, double seconds) {
  const avr_cycle_count_t end = seconds * HZ;
  while (avr->cycle < end && avr_run(avr) == cpu_Running) {}
}

int main(int count, char **arguments) {
  avr_t *avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr->frequency = HZ;
  if (count != 2 || !fread(avr->flash, 1, avr->flashend + 1, stdin)) return 2;
  avr_irq_t *twi = avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), 0);
  avr_irq_register_notify(twi + TWI_IRQ_OUTPUT, acknowledge, twi + TWI_IRQ_INPUT);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_SPI_GETIRQ(0), SPI_IRQ_OUTPUT), count_byte, NULL);
  avr_irq_t *button = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), RIGHT_PIN);
  run_until(avr, 0.5);
  avr_raise_irq(button, 0);
  run_until(avr, 0.55);
  avr_raise_irq(button, 1);
  run_until(avr, atof(arguments[1]));
  printf("%ld\n", bytes_sent);
  return avr->state != cpu_Running;
}
