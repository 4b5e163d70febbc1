// Sketches and libraries include this. What they need of it is in esp_system.h.
#include <esp_system.h>
