// A library that allocates through the C++ runtime, which is hooked already, while it is loaded.
#include <unistd.h>

extern "C" volatile bool initialising;

char *table = (initialising = true, usleep(300000), new char[10000000]);
