#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "imports.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__aarch64__)
enum { CALL = R_AARCH64_JUMP_SLOT, ADDRESS = R_AARCH64_GLOB_DAT, VARIABLE = R_AARCH64_ABS64 };
#else
enum { CALL = R_X86_64_JUMP_SLOT, ADDRESS = R_X86_64_GLOB_DAT, VARIABLE = R_X86_64_64 };
#endif

/* Only glibc has it, and only glibc leaves slots unbound. */
extern void *dlvsym(void *handle, const char *name, const char *version) __attribute__((weak));

/* A slot of a library that names one of the imports. */
struct slot {
  _Atomic uintptr_t *place;
  const struct import *import;
  uint64_t type;
  size_t symbol;
};

struct pass {
  const struct module *module;
  struct imports imports;
  void (*visit)(struct pass *, const struct slot *);
  /* Whether the library has shown that it looks in the global scope before its own. */
  bool prefers_global;
  bool missed;
};

/* Has the kernel "or" a zero into the word, which fails instead of faulting. */
static bool is_writable(_Atomic uintptr_t *slot) {
  enum { WAKE_OP_PRIVATE = 5 | 128, OR_ZERO = 2 << 28 };
  uint32_t nobody = 0;
  return syscall(SYS_futex, &nobody, WAKE_OP_PRIVATE, 0, NULL, slot, OR_ZERO) >= 0;
}

static bool is_in_segment(const struct module *module, uintptr_t address, uint32_t type) {
  for (int i = 0; i < module->header_count; i++) {
    const Elf64_Phdr *header = &module->headers[i];
    if (header->p_type == type && (header->p_flags & PF_X) == 0 &&
        address - (module->base + header->p_vaddr) < header->p_memsz) {
      return true;
    }
  }
  return false;
}

/* A page keeps the protection that it had, since other tools rely on one that they have opened. */
static bool replace(const struct module *module, _Atomic uintptr_t *slot, uintptr_t old,
                    uintptr_t hook) {
  if (is_writable(slot)) {
    return atomic_compare_exchange_strong(slot, &old, hook);
  }
  bool read_only = errno == EFAULT;
  uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE);
  void *page = (void *)((uintptr_t)slot & ~(size - 1));
  if (!read_only || !is_in_segment(module, (uintptr_t)slot, PT_GNU_RELRO) ||
      mprotect(page, size, PROT_READ | PROT_WRITE) != 0) {
    return false;
  }
  bool replaced = atomic_compare_exchange_strong(slot, &old, hook);
  mprotect(page, size, PROT_READ);
  return replaced;
}

/* Until its first call, a slot leads to a stub in its own library that asks the dynamic linker. */
static bool is_unbound(const struct module *module, const struct slot *slot, uintptr_t value) {
  const Elf64_Sym *symbol = (const Elf64_Sym *)module_table(module, DT_SYMTAB) + slot->symbol;
  bool own = symbol->st_shndx != SHN_UNDEF && value == module->base + symbol->st_value;
  return slot->type == CALL && module_holds(module, value) && !own;
}

#if defined(__aarch64__)
/* The stub expects the address of the slot in x16. */
__attribute__((visibility("hidden"))) void call_with_null(_Atomic uintptr_t *place);
__asm__(".text\n.p2align 2\ncall_with_null: mov x16, x0\nldr x17, [x0]\nmov x0, 0\nbr x17");
#else
static void call_with_null(_Atomic uintptr_t *place) { ((void (*)(void *))*place)(NULL); }
#endif

/* Whether the library's own dependencies define another function of the import's name. */
static bool has_own_choice(const struct module *module, const struct import *import) {
  const void *own = module->handle == NULL ? NULL : dlsym(module->handle, import->name);
  return own != NULL && own != *import->real;
}

/* dlsym does not find a definition that has only an old version, but a library may ask for that. */
static bool asks_for_another_version(const struct module *module, const struct slot *slot) {
  const char *version = module_version_needed(module, slot->symbol);
  const void *found =
      version == NULL || dlvsym == NULL ? NULL : dlvsym(RTLD_DEFAULT, slot->import->name, version);
  return found != NULL && found != *slot->import->real &&
         !modules_precedes(*slot->import->real, found);
}

/*
 * A library that was loaded with RTLD_DEEPBIND prefers its own dependencies, and no interface tells
 * which were. A slot that is bound does, and free(NULL) has one bound without doing anything.
 */
static void check(struct pass *pass, const struct slot *slot) {
  const struct module *module = pass->module;
  const struct import *import = slot->import;
  bool has_choice = has_own_choice(module, import);
  if (has_choice && is_unbound(module, slot, *slot->place) && strcmp(import->name, "free") == 0) {
    call_with_null(slot->place);
  }
  uintptr_t value = *slot->place;
  bool is_real = value == (uintptr_t)*import->real || value == (uintptr_t)import->hook;
  bool elsewhere = is_unbound(module, slot, value) ? asks_for_another_version(module, slot) : !is_real;
  pass->prefers_global |= has_choice && is_real && slot->type == CALL;
  pass->missed |= elsewhere && import->releases && slot->type != VARIABLE;
}

static void hook(struct pass *pass, const struct slot *slot) {
  const struct module *module = pass->module;
  const struct import *import = slot->import;
  uintptr_t value = *slot->place;
  uintptr_t real = (uintptr_t)*import->real;
  if (value == real ||
      (is_unbound(module, slot, value) && !asks_for_another_version(module, slot) &&
       (pass->prefers_global || !has_own_choice(module, import)))) {
    /* The dynamic linker may bind the slot at this very moment. */
    bool hooked = replace(module, slot->place, value, (uintptr_t)import->hook) ||
                  replace(module, slot->place, real, (uintptr_t)import->hook);
    pass->missed |= !hooked && import->releases && slot->type != VARIABLE;
  }
}

static void unhook(struct pass *pass, const struct slot *slot) {
  uintptr_t hook = (uintptr_t)slot->import->hook;
  if (*slot->place == hook) {
    replace(pass->module, slot->place, hook, (uintptr_t)*slot->import->real);
  }
}

static void visit_table(struct pass *pass, int64_t table, int64_t size, size_t first) {
  const Elf64_Rela *relocations = module_table(pass->module, table);
  const Elf64_Sym *symbols = module_table(pass->module, DT_SYMTAB);
  const char *names = module_table(pass->module, DT_STRTAB);
  if (relocations == NULL || symbols == NULL || names == NULL) {
    return;
  }
  size_t count = module_number(pass->module, size) / sizeof *relocations;
  for (size_t i = first; i < count; i++) {
    const Elf64_Rela *relocation = &relocations[i];
    uint64_t type = ELF64_R_TYPE(relocation->r_info);
    if ((type != CALL && type != ADDRESS && type != VARIABLE) || relocation->r_addend != 0 ||
        relocation->r_offset % sizeof(uintptr_t) != 0) {
      continue;
    }
    size_t symbol = ELF64_R_SYM(relocation->r_info);
    const char *name = names + symbols[symbol].st_name;
    /* Most of a C++ library's symbols are members, vtables and type information. */
    if (name[0] == '_' && name[1] == 'Z' && name[2] != 'n' && name[2] != 'd') {
      continue;
    }
    for (size_t k = 0; k < pass->imports.count; k++) {
      const struct import *import = &pass->imports.all[k];
      if (name[0] == import->name[0] && *import->real != NULL && strcmp(name, import->name) == 0) {
        _Atomic uintptr_t *place = (_Atomic uintptr_t *)(pass->module->base + relocation->r_offset);
        pass->visit(pass, &(struct slot){place, import, type, symbol});
      }
    }
  }
}

static void visit_slots(struct pass *pass) {
  visit_table(pass, DT_JMPREL, DT_PLTRELSZ, 0);
  visit_table(pass, DT_RELA, DT_RELASZ, module_number(pass->module, DT_RELACOUNT));
}

bool imports_hook(const struct module *module, struct imports imports) {
  struct pass pass = {.module = module, .imports = imports, .visit = check};
  visit_slots(&pass);
  if (!pass.missed) {
    pass.visit = hook;
    visit_slots(&pass);
  }
  return !pass.missed;
}

void imports_unhook(const struct module *module, struct imports imports) {
  visit_slots(&(struct pass){.module = module, .imports = imports, .visit = unhook});
}

static void replace_variables(const struct module *module, uintptr_t old, uintptr_t new) {
  for (int i = 0; i < module->header_count; i++) {
    const Elf64_Phdr *header = &module->headers[i];
    if (header->p_type == PT_LOAD && (header->p_flags & PF_W) != 0) {
      uintptr_t start = module->base + header->p_vaddr;
      uintptr_t word = sizeof(uintptr_t);
      for (uintptr_t at = (start + word - 1) & ~(word - 1); at + word <= start + header->p_memsz;
           at += word) {
        if (atomic_load((_Atomic uintptr_t *)at) == old) {
          replace(module, (_Atomic uintptr_t *)at, old, new);
        }
      }
    }
  }
}

void imports_set_variables(const struct module *module, struct imports imports, bool hooked) {
  for (size_t i = 0; i < imports.count; i++) {
    uintptr_t real = (uintptr_t)*imports.all[i].real;
    uintptr_t hook = (uintptr_t)imports.all[i].hook;
    if (real != 0) {
      replace_variables(module, hooked ? real : hook, hooked ? hook : real);
    }
  }
}
