// The GPIO registers that libraries use for speed, as in `GPIO.out_w1ts = mask`. Here each access is a call.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C++" {
enum HostGpioRegister { HOST_GPIO_SET, HOST_GPIO_CLEAR, HOST_GPIO_ENABLE, HOST_GPIO_DISABLE };
void hostWriteGpio(HostGpioRegister which, int bank, uint32_t bits);
uint32_t hostReadGpio(int bank);

template <HostGpioRegister which, int bank> struct HostGpioOutput {
  void operator=(uint32_t bits) { hostWriteGpio(which, bank, bits); }
};

template <int bank> struct HostGpioInput {
  __attribute__((always_inline)) operator uint32_t() const { return hostReadGpio(bank); }
};

template <typename Register> struct HostGpioUpper {  // for GPIO32 to 39
  Register val, data;
};

struct gpio_dev_t {
  HostGpioOutput<HOST_GPIO_SET, 0> out_w1ts;
  HostGpioOutput<HOST_GPIO_CLEAR, 0> out_w1tc;
  HostGpioOutput<HOST_GPIO_ENABLE, 0> enable_w1ts;
  HostGpioOutput<HOST_GPIO_DISABLE, 0> enable_w1tc;
  HostGpioInput<0> in;
  HostGpioUpper<HostGpioOutput<HOST_GPIO_SET, 1>> out1_w1ts;
  HostGpioUpper<HostGpioOutput<HOST_GPIO_CLEAR, 1>> out1_w1tc;
  HostGpioUpper<HostGpioOutput<HOST_GPIO_ENABLE, 1>> enable1_w1ts;
  HostGpioUpper<HostGpioOutput<HOST_GPIO_DISABLE, 1>> enable1_w1tc;
  HostGpioUpper<HostGpioInput<1>> in1;
};
extern gpio_dev_t GPIO;
}
#endif
