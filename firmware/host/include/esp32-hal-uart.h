// What Serial calls. These names are this layer's own.
#pragma once

#include <esp_err.h>

HOST_BEGIN_C
void hostUartOpen(uint32_t baud, size_t receiveBytes);  // with no room to receive, it is closed
size_t hostUartAvailable(void);
int hostUartPeek(void);
int hostUartRead(void);
size_t hostUartRoom(void);
void hostUartWrite(const uint8_t *bytes, size_t size);
void hostUartFlush(void);
HOST_END_C
