/* The functions that stand in for the C library's, in the import tables of other libraries. */
#ifndef LINGER_HOOKS_H
#define LINGER_HOOKS_H

#include "imports.h"
#include "picker.h"

/* In the order of HookTable.Resource. */
enum resource { RESOURCE_MEMORY, RESOURCE_DESCRIPTORS, RESOURCES };

/* What the kernel keeps for an open file, roughly. It is a descriptor's size as a sample. */
enum { DESCRIPTOR_BYTES = 256 };

extern struct picker hooks_pickers[RESOURCES];

extern const struct imports hooks_imports[RESOURCES];

/* Those for descriptors that the JDK's libnio.so looks up as it starts, before any agent runs. */
extern const struct imports hooks_looked_up_by_nio;

/* Call it before any hook, with what an open directory takes from malloc. */
void hooks_open(uint64_t bytes_of_a_directory);

#endif
