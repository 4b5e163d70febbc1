// Sketches and libraries include this. What they need of it is in freertos/queue.h.
#include <freertos/queue.h>
