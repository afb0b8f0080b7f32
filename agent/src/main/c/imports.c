#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "imports.h"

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

struct pass {
  const struct module *module;
  const struct import *imports;
  size_t count;
  bool unbound;
  bool writes;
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

static void hook_slot(struct pass *pass, const Elf64_Rela *relocation, const Elf64_Sym *symbol,
                      const struct import *import) {
  const struct module *module = pass->module;
  _Atomic uintptr_t *slot = (_Atomic uintptr_t *)(module->base + relocation->r_offset);
  uintptr_t value = atomic_load(slot);
  uintptr_t hook = (uintptr_t)import->hook;
  uintptr_t real = (uintptr_t)*import->real;
  uint64_t type = ELF64_R_TYPE(relocation->r_info);
  bool own = symbol->st_shndx != SHN_UNDEF && value == module->base + symbol->st_value;
  bool unbound = type == CALL && module_holds(module, value) && !own;
  if (value == real || (unbound && pass->unbound)) {
    /* The dynamic linker may bind the slot at this very moment. */
    if (pass->writes && !replace(module, slot, value, hook) && !replace(module, slot, real, hook)) {
      pass->missed |= type != VARIABLE && import->releases;
    }
  } else if (value != hook && !unbound && type != VARIABLE) {
    pass->missed |= import->releases;
  }
}

static void hook_table(struct pass *pass, int64_t table, int64_t size, size_t first) {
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
    const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocation->r_info)];
    const char *name = names + symbol->st_name;
    /* Most of a C++ library's symbols are members, vtables and type information. */
    if (name[0] == '_' && name[1] == 'Z' && name[2] != 'n' && name[2] != 'd') {
      continue;
    }
    for (size_t k = 0; k < pass->count; k++) {
      const struct import *import = &pass->imports[k];
      if (name[0] == import->name[0] && *import->real != NULL && strcmp(name, import->name) == 0) {
        hook_slot(pass, relocation, symbol, import);
      }
    }
  }
}

static void hook_tables(struct pass *pass) {
  hook_table(pass, DT_JMPREL, DT_PLTRELSZ, 0);
  hook_table(pass, DT_RELA, DT_RELASZ, module_number(pass->module, DT_RELACOUNT));
}

bool imports_hook(const struct module *module, const struct import *imports, size_t count,
                  bool unbound) {
  struct pass pass = {module, imports, count, unbound, false, false};
  hook_tables(&pass);
  if (!pass.missed) {
    pass.writes = true;
    hook_tables(&pass);
  }
  return !pass.missed;
}

void imports_hook_variables(const struct module *module, const struct import *import) {
  uintptr_t real = (uintptr_t)*import->real;
  for (int i = 0; real != 0 && i < module->header_count; i++) {
    const Elf64_Phdr *header = &module->headers[i];
    if (header->p_type == PT_LOAD && (header->p_flags & PF_W) != 0) {
      uintptr_t start = module->base + header->p_vaddr;
      uintptr_t word = sizeof(uintptr_t);
      for (uintptr_t at = (start + word - 1) & ~(word - 1); at + word <= start + header->p_memsz;
           at += word) {
        if (atomic_load((_Atomic uintptr_t *)at) == real) {
          replace(module, (_Atomic uintptr_t *)at, real, (uintptr_t)import->hook);
        }
      }
    }
  }
}
