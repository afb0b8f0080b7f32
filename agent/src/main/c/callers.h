/* Finds and names the native code that asked for a block. No hook may call these. */
#ifndef LINGER_CALLERS_H
#define LINGER_CALLERS_H

#include "modules.h"

/* Whether a library's memory is not tracked here: the JVM's, other agents' and the JDK's zlib. */
bool callers_is_left_out(const struct module *module);

/*
 * The caller, given a hook's return address and the stack above it, or zero if it is left out.
 *
 * A runtime such as libstdc++ allocates for others. Unwinding its frames would take locks and
 * several KB of stack, so hooks copy the stack, and the caller is the first word in it that
 * follows a call out of another library.
 */
uintptr_t callers_find(uintptr_t return_address, const uintptr_t *stack_words, int count);

/* Writes "library!symbol", or "library!" if no exported symbol holds the address, or nothing. */
void callers_describe(uintptr_t address, char *text, size_t capacity);

#endif
