/*
 * The hooks on the C library's functions for memory and descriptors, in every other library.
 *
 * A hook forgets a block before it is released, since another thread can be given its address at
 * once. It also forgets whatever was at an address that it is given, so a release that no hook saw
 * is made good when the address is used again. Hooks are never taken out: with an interval of
 * zero they only pass their calls on.
 */
#ifndef LINGER_INTERPOSE_H
#define LINGER_INTERPOSE_H

#include <stdbool.h>
#include <stddef.h>

#include "picker.h"

/* In the order of HookTable.Resource. */
enum resource { RESOURCE_MEMORY, RESOURCE_DESCRIPTORS, RESOURCES };

/* What the kernel keeps for an open file, roughly. It is a descriptor's size as a sample. */
enum { DESCRIPTOR_BYTES = 256 };

extern struct picker interpose_pickers[RESOURCES];

/* Writes the current thread's Java frames, and gives their number. */
typedef int (*stack_function)(uint32_t *frames, int capacity);

/* Finds the real functions. Call it once, before anything else here. */
void interpose_open(stack_function java_stack);

/* Hooks every library, or if `changed_only` is set, does so if one has been loaded since. */
void interpose_scan(bool changed_only);

/* The name of a library that releases this resource without a hook, or null. */
const char *interpose_unhooked(enum resource resource);

#endif
