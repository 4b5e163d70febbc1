// Sketches and libraries include this. What they need of it is in FS.h.
#include <FS.h>
