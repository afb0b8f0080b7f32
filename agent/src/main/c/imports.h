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

struct imports {
  const struct import *all;
  size_t count;
};

/*
 * Hooks a library's imports, again if need be. A slot is hooked only if it leads to the import's
 * real function, or is sure to once the dynamic linker fills it. False if a releasing function
 * leads elsewhere or cannot be hooked, and then some of the others may have been hooked or not.
 */
bool imports_hook(const struct module *module, struct imports imports);

/* Points the slots that have these hooks at the real functions. */
void imports_unhook(const struct module *module, struct imports imports);

/* Hooks or unhooks the pointers that a library has got from dlsym and keeps in variables. */
void imports_set_variables(const struct module *module, struct imports imports, bool hooked);

#endif
