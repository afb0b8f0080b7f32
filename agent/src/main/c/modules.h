/* The shared objects of this process, each kept from being unloaded while it is looked at. */
#ifndef LINGER_MODULES_H
#define LINGER_MODULES_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct module {
  char path[1024];
  uintptr_t base;
  uintptr_t start;
  uintptr_t end;
  const Elf64_Phdr *headers;
  int header_count;
  /* Null with musl, which unloads nothing. */
  void *handle;
};

/* Changes whenever a library is loaded or unloaded. */
uint64_t modules_version(void);

/* Visits every library. The main program is none. */
void modules_each(void (*visit)(const struct module *, void *), void *context);

/* Visits the library that holds an address. False if there is none. */
bool modules_at(uintptr_t address, void (*visit)(const struct module *, void *), void *context);

static inline bool module_holds(const struct module *module, uintptr_t address) {
  return module->start <= address && address < module->end;
}

/* The value of an entry of the dynamic section, or 0. */
uintptr_t module_number(const struct module *module, int64_t tag);

/* The same for an entry that is an address. */
const void *module_table(const struct module *module, int64_t tag);

/* The version of a symbol that the library asks for, or null. */
const char *module_version_needed(const struct module *module, size_t symbol);

/* Whether so many bytes from an address on are code of the library. */
bool module_has_code(const struct module *module, uintptr_t address, size_t bytes);

bool module_exports(const struct module *module, const char *symbol);

/* The name that it was linked under, since JNI libraries are often unpacked under a random one. */
const char *module_name(const struct module *module);

/* Whether both addresses are in one shared object. */
bool modules_same(const void *one, const void *other);

/* Whether the first address is in a shared object that was loaded before that of the second. */
bool modules_precedes(const void *one, const void *other);

#endif
