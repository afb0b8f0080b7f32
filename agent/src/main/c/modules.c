#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "modules.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* Looks for the library at an address if there is one, and else for the one at an index. */
struct search {
  uintptr_t address;
  int index;
  struct module *found;
  int passed;
};

/* It runs under the dynamic linker's lock, so it only copies. */
static int match(struct dl_phdr_info *info, size_t size, void *context) {
  (void)size;
  struct search *search = context;
  if (search->passed++ < search->index) {
    return 0;
  }
  struct module *module = search->found;
  module->start = UINTPTR_MAX;
  module->end = 0;
  for (int i = 0; i < info->dlpi_phnum; i++) {
    const Elf64_Phdr *header = &info->dlpi_phdr[i];
    if (header->p_type == PT_LOAD) {
      uintptr_t start = info->dlpi_addr + header->p_vaddr;
      module->start = start < module->start ? start : module->start;
      module->end = start + header->p_memsz;
    }
  }
  if (search->address != 0 && !module_holds(module, search->address)) {
    return 0;
  }
  size_t length = info->dlpi_name == NULL ? 0 : strlen(info->dlpi_name);
  length = length < sizeof module->path ? length : 0;
  if (length > 0) {
    memcpy(module->path, info->dlpi_name, length);
  }
  module->path[length] = '\0';
  module->base = info->dlpi_addr;
  module->headers = info->dlpi_phdr;
  module->header_count = info->dlpi_phnum;
  return 1;
}

/* Gives the library's place in the order of loading, from 1, or 0 if there is none. */
static int find(uintptr_t address, int index, struct module *found) {
  struct search search = {address, index, found, 0};
  return dl_iterate_phdr(match, &search) != 0 ? search.passed : 0;
}

/*
 * Opening a library again keeps it loaded, and waits until a load that is under way has relocated
 * it. Another may have taken its place before that, so it is looked up a second time.
 */
static bool visit_pinned(const struct module *seen, void (*visit)(const struct module *, void *),
                         void *context) {
  if (seen->path[0] == '\0') {
    return false;
  }
  bool unloads = dlsym(RTLD_DEFAULT, "gnu_get_libc_version") != NULL;
  void *handle = unloads ? dlopen(seen->path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  struct link_map *map = NULL;
  bool pinned = !unloads || (handle != NULL && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 &&
                             map->l_addr == seen->base);
  struct module module = {0};
  pinned = pinned && find(seen->start, 0, &module) && module.base == seen->base;
  if (pinned) {
    module.handle = handle;
    visit(&module, context);
  }
  if (handle != NULL) {
    dlclose(handle);
  }
  /* The application's next call of dlerror must not report a failure of ours. */
  dlerror();
  return pinned;
}

void modules_each(void (*visit)(const struct module *, void *), void *context) {
  struct module seen = {0};
  for (int index = 1; find(0, index, &seen); index++) {
    visit_pinned(&seen, visit, context);
  }
}

bool modules_at(uintptr_t address, void (*visit)(const struct module *, void *), void *context) {
  struct module seen = {0};
  return address != 0 && find(address, 0, &seen) && visit_pinned(&seen, visit, context);
}

static int read_version(struct dl_phdr_info *info, size_t size, void *version) {
  (void)size;
  *(uint64_t *)version = info->dlpi_adds + info->dlpi_subs;
  return 1;
}

uint64_t modules_version(void) {
  uint64_t version = 0;
  dl_iterate_phdr(read_version, &version);
  return version;
}

uintptr_t module_number(const struct module *module, int64_t tag) {
  for (int i = 0; i < module->header_count; i++) {
    if (module->headers[i].p_type == PT_DYNAMIC) {
      const Elf64_Dyn *entry = (const Elf64_Dyn *)(module->base + module->headers[i].p_vaddr);
      for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
          return entry->d_un.d_val;
        }
      }
    }
  }
  return 0;
}

const void *module_table(const struct module *module, int64_t tag) {
  uintptr_t value = module_number(module, tag);
  /* glibc adds the base to these entries as it loads a library, and musl does not. */
  return (const void *)(value == 0 || module_holds(module, value) ? value : module->base + value);
}

const char *module_version_needed(const struct module *module, size_t symbol) {
  const Elf64_Half *versions = module_table(module, DT_VERSYM);
  const char *library = versions == NULL ? NULL : module_table(module, DT_VERNEED);
  for (uintptr_t left = module_number(module, DT_VERNEEDNUM); library != NULL && left > 0; left--) {
    const Elf64_Verneed *needs = (const Elf64_Verneed *)library;
    const char *next = library + needs->vn_aux;
    for (int i = 0; i < needs->vn_cnt; i++) {
      const Elf64_Vernaux *version = (const Elf64_Vernaux *)next;
      if (version->vna_other == versions[symbol]) {
        return (const char *)module_table(module, DT_STRTAB) + version->vna_name;
      }
      next += version->vna_next;
    }
    library += needs->vn_next;
  }
  return NULL;
}

bool module_has_code(const struct module *module, uintptr_t address, size_t bytes) {
  for (int i = 0; i < module->header_count; i++) {
    const Elf64_Phdr *header = &module->headers[i];
    uintptr_t offset = address - (module->base + header->p_vaddr);
    if (header->p_type == PT_LOAD && (header->p_flags & (PF_R | PF_X)) == (PF_R | PF_X) &&
        offset < header->p_memsz && bytes <= header->p_memsz - offset) {
      return true;
    }
  }
  return false;
}

bool module_exports(const struct module *module, const char *symbol) {
  void *handle = module->handle != NULL ? module->handle : dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD);
  return handle != NULL && module_holds(module, (uintptr_t)dlsym(handle, symbol));
}

static const char *module_file(const struct module *module) {
  const char *slash = strrchr(module->path, '/');
  return slash == NULL ? module->path : slash + 1;
}

const char *module_name(const struct module *module) {
  const char *strings = module_table(module, DT_STRTAB);
  uintptr_t name = module_number(module, DT_SONAME);
  return strings == NULL || name == 0 ? module_file(module) : strings + name;
}

bool modules_same(const void *one, const void *other) {
  struct module module = {0};
  return one != NULL && find((uintptr_t)one, 0, &module) && module_holds(&module, (uintptr_t)other);
}

bool modules_precedes(const void *one, const void *other) {
  struct module module = {0};
  return find((uintptr_t)one, 0, &module) < find((uintptr_t)other, 0, &module);
}
