#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "interpose.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "callers.h"

static _Atomic bool wanted;
static _Atomic bool scanning;
static _Atomic bool scan_due;
static _Atomic uint64_t scanned_version;

/* Only a scan writes these. The second tells Java, once the hooks are out. */
static char missed_in[RESOURCES][128];
static _Atomic bool unhooked[RESOURCES];

/* The C library takes a directory's buffer with a call of its own, which has no hook. */
static uint64_t bytes_of_a_directory(const void *allocator) {
  DIR *root = modules_same(allocator, dlsym(RTLD_DEFAULT, "malloc_usable_size")) ? opendir("/") : NULL;
  if (root == NULL) {
    return 0;
  }
  uint64_t bytes = malloc_usable_size(root);
  closedir(root);
  return bytes;
}

/* The default scope is the one in which libraries find these, so a preloaded allocator is found. */
void interpose_open(void) {
  const void *allocator = dlsym(RTLD_DEFAULT, "malloc");
  for (int resource = 0; resource < RESOURCES; resource++) {
    for (size_t i = 0; i < hooks_imports[resource].count; i++) {
      const struct import *import = &hooks_imports[resource].all[i];
      void *real = dlsym(RTLD_DEFAULT, import->name);
      bool is_operator = strncmp(import->name, "_Z", 2) == 0;
      *import->real = !is_operator || modules_same(allocator, real) ? real : NULL;
    }
  }
  hooks_open(bytes_of_a_directory(allocator));
  dlerror();
}

void interpose_want(bool hooked) { atomic_store(&wanted, hooked); }

/* The hooks, the dynamic linker, and the libraries whose functions the hooks stand for. */
static bool is_below_the_hooks(const struct module *module) {
  return module_holds(module, (uintptr_t)&wanted) || module_exports(module, "__tls_get_addr") ||
         module_holds(module, (uintptr_t)dlsym(RTLD_DEFAULT, "malloc")) ||
         module_holds(module, (uintptr_t)dlsym(RTLD_DEFAULT, "opendir")) ||
         module_holds(module, (uintptr_t)dlsym(RTLD_DEFAULT, "close"));
}

static void visit(const struct module *module, void *context) {
  const bool *hooked = context;
  if (is_below_the_hooks(module) || callers_is_left_out(module)) {
    return;
  }
  const char *name = module_name(module);
  for (int resource = 0; resource < RESOURCES; resource++) {
    if (!hooked[resource]) {
      imports_unhook(module, hooks_imports[resource]);
    } else if (!imports_hook(module, hooks_imports[resource]) && missed_in[resource][0] == '\0') {
      snprintf(missed_in[resource], sizeof missed_in[resource], "%s", name);
      atomic_store(&scan_due, true);
    }
  }
  if (strcmp(name, "libnio.so") == 0) {
    imports_set_variables(module, hooks_looked_up_by_nio, hooked[RESOURCE_DESCRIPTORS]);
  }
}

static void scan(void) {
  uint64_t version = modules_version();
  bool missed[RESOURCES], hooked[RESOURCES];
  for (int resource = 0; resource < RESOURCES; resource++) {
    missed[resource] = missed_in[resource][0] != '\0';
    hooked[resource] = atomic_load(&wanted) && !missed[resource];
  }
  modules_each(visit, hooked);
  for (int resource = 0; resource < RESOURCES; resource++) {
    atomic_store(&unhooked[resource], missed[resource]);
  }
  atomic_store(&scanned_version, version);
}

/*
 * It never waits for another scan, since that one may be waiting for this thread's dlopen. It
 * leaves its work to that one instead.
 */
void interpose_scan(bool changed_only) {
  if (changed_only && modules_version() == atomic_load(&scanned_version)) {
    return;
  }
  int error = errno;
  atomic_store(&scan_due, true);
  while (atomic_load(&scan_due) && !atomic_exchange(&scanning, true)) {
    atomic_store(&scan_due, false);
    scan();
    atomic_store(&scanning, false);
  }
  errno = error;
}

void interpose_await(void) {
  const struct timespec millisecond = {0, 1000000};
  for (int i = 0; i < 500 && (atomic_load(&scan_due) || atomic_load(&scanning)); i++) {
    nanosleep(&millisecond, NULL);
  }
}

const char *interpose_unhooked(enum resource resource) {
  return atomic_load(&unhooked[resource]) ? missed_in[resource] : NULL;
}
