/* A library that another one loads and unloads. It frees through a variable, as many do. */
#include <stdlib.h>
#include <string.h>

void (*volatile plugin_release)(void *) = free;

static void *volatile state;

__attribute__((constructor)) static void set_up(void) { state = malloc(100000); }

__attribute__((destructor)) static void tear_down(void) { free(state); }

void *plugin_work(size_t kept) {
  void *volatile scratch = malloc(50000);
  plugin_release(scratch);
  return kept == 0 ? NULL : memset(malloc(kept), 1, kept);
}
