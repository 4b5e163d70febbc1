// Sketches and libraries include this. What they need of it is in pgmspace.h.
#include <pgmspace.h>
