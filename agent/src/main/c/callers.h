/* Finds the native code that asked for a block. */
#ifndef LINGER_CALLERS_H
#define LINGER_CALLERS_H

#include "modules.h"

/* A runtime allocates for others, so the caller is looked for beyond it. */
void callers_look_through(const struct module *runtime);

/* What this library allocates through a runtime is not sampled. */
void callers_ignore(const struct module *module);

/* The caller, given a hook's return address. Zero if its block is not to be sampled. */
uintptr_t callers_find(uintptr_t return_address);

/* Writes "library!symbol", or "library!" if no exported symbol holds the address, or nothing. */
void callers_describe(uintptr_t address, char *text, size_t capacity);

#endif
