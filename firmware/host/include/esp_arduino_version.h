// Sketches and libraries include this. What they need of it is in sdkconfig.h.
#include <sdkconfig.h>
