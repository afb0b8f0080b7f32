#include "imports.c"
#include "modules.c"

#include "check.h"

/* The C library's strdup calls malloc through its own import table, like any other library. */
static void *real_malloc;
static void *real_free;
static int calls;

static void *counting_malloc(size_t size) {
  calls++;
  return ((void *(*)(size_t))real_malloc)(size);
}

static void passing_free(void *block) { ((void (*)(void *))real_free)(block); }

static void other_free(void *block) { passing_free(block); }

static int calls_for_a_copy(void *c_library) {
  char *(*copy)(const char *) = (char *(*)(const char *))dlsym(c_library, "strdup");
  int before = calls;
  passing_free(copy("text"));
  return calls - before;
}

static void hooks_come_whole_or_not_at_all(const struct module *module, void *visited) {
  const struct import ours[] = {{"malloc", (void (*)(void))counting_malloc, &real_malloc, false},
                                {"free", (void (*)(void))passing_free, &real_free, true}};
  const struct import theirs = {"free", (void (*)(void))other_free, &real_free, true};
  CHECK(strncmp(module_name(module), "libc.", 5) == 0);

  CHECK(imports_hook(module, (struct imports){&theirs, 1}));
  CHECK(!imports_hook(module, (struct imports){ours, 2}));
  CHECK(calls_for_a_copy(module->handle) == 0);

  imports_unhook(module, (struct imports){&theirs, 1});
  CHECK(imports_hook(module, (struct imports){ours, 2}));
  CHECK(imports_hook(module, (struct imports){ours, 2}));
  CHECK(calls_for_a_copy(module->handle) == 1);

  imports_unhook(module, (struct imports){ours, 2});
  CHECK(calls_for_a_copy(module->handle) == 0);
  *(bool *)visited = true;
}

static void a_page_keeps_its_protection(void) {
  size_t size = (size_t)sysconf(_SC_PAGESIZE);
  _Atomic uintptr_t *slot = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Elf64_Phdr header = {.p_type = PT_GNU_RELRO, .p_memsz = size};
  struct module module = {.base = (uintptr_t)slot, .headers = &header, .header_count = 1};
  CHECK(replace(&module, slot, 0, 1) && *slot == 1 && !is_writable(slot));
  CHECK(!replace(&module, slot, 0, 2) && *slot == 1);

  CHECK(mprotect(slot, size, PROT_READ | PROT_WRITE) == 0);
  CHECK(replace(&module, slot, 1, 2) && *slot == 2 && is_writable(slot));
}

int main(void) {
  real_malloc = dlsym(RTLD_DEFAULT, "malloc");
  real_free = dlsym(RTLD_DEFAULT, "free");
  bool visited = false;
  uintptr_t in_c_library = (uintptr_t)dlsym(RTLD_DEFAULT, "gnu_get_libc_version");
  CHECK(modules_at(in_c_library, hooks_come_whole_or_not_at_all, &visited) && visited);
  CHECK(!modules_at((uintptr_t)&visited, hooks_come_whole_or_not_at_all, NULL));
  a_page_keeps_its_protection();
  return 0;
}
