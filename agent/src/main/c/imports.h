/* Points the slots through which a library calls other libraries' functions at hooks. */
#ifndef LINGER_IMPORTS_H
#define LINGER_IMPORTS_H

#include "modules.h"

struct import {
  const char *name;
  void (*hook)(void);
  /* Where the hook finds the function that it stands for. While that is null, nothing is hooked. */
  void **real;
  bool releases;
};

/*
 * Hooks a library's imports, again if need be. False if it calls a releasing function without a
 * hook. Where something else has redirected one of those, none of the imports is hooked. Slots
 * that the dynamic linker has not filled yet are hooked only if `unbound` is set.
 */
bool imports_hook(const struct module *module, const struct import *imports, size_t count,
                  bool unbound);

/* Hooks the pointers to one function that a library has got from dlsym and keeps in variables. */
void imports_hook_variables(const struct module *module, const struct import *import);

#endif
