#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "callers.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The JDK's zlib streams are tracked in Java, with the objects that own them. */
bool callers_is_left_out(const struct module *module) {
  return module_exports(module, "JNI_CreateJavaVM") || module_exports(module, "Agent_OnLoad") ||
         module_exports(module, "Agent_OnAttach") || strcmp(module_name(module), "libzip.so") == 0;
}

static bool is_runtime(const struct module *module) {
  const char *name = module_name(module);
  return strncmp(name, "libstdc++.", 10) == 0 || strncmp(name, "libc++", 6) == 0 ||
         strncmp(name, "libz.", 5) == 0;
}

/* Four bytes of a library's code, or zero where it has none. */
static uint32_t code_at(const struct module *module, uintptr_t address) {
  uint32_t code = 0;
  if (module_has_code(module, address, sizeof code)) {
    memcpy(&code, (const void *)address, sizeof code);
  }
  return code;
}

/* Whether an address follows a call through the import table, directly or by way of a stub. */
static bool follows_call_out(const struct module *module, uintptr_t address) {
#if defined(__aarch64__)
  const uint32_t branch_and_link = 0x25, landing_pad = 0xd503245f, page_into_x16 = 0x90000010;
  uint32_t call = code_at(module, address - 4);
  uintptr_t stub = address - 4 + (uintptr_t)(intptr_t)((int32_t)(call << 6) / 16);
  stub += code_at(module, stub) == landing_pad ? 4 : 0;
  return call >> 26 == branch_and_link && (code_at(module, stub) & 0x9f00001f) == page_into_x16;
#else
  const uint32_t call_slot = 0x15ff, call_near = 0xe8, landing_pad = 0xfa1e0ff3, bound_prefix = 0xf2,
                 jump_slot = 0x25ff;
  uint32_t call = code_at(module, address - 6) & 0xffff;
  uintptr_t stub = address + (uintptr_t)(intptr_t)(int32_t)code_at(module, address - 4);
  stub += code_at(module, stub) == landing_pad ? 4 : 0;
  stub += (code_at(module, stub) & 0xff) == bound_prefix;
  return call == call_slot || (call >> 8 == call_near && (code_at(module, stub) & 0xffff) == jump_slot);
#endif
}

struct candidate {
  uintptr_t address;
  bool in_runtime;
  bool is_caller;
  bool left_out;
};

static void examine(const struct module *module, void *context) {
  struct candidate *word = context;
  word->in_runtime = is_runtime(module);
  word->is_caller = !word->in_runtime && follows_call_out(module, word->address);
  word->left_out = word->is_caller && callers_is_left_out(module);
}

static struct candidate candidate_at(uintptr_t address) {
  struct candidate word = {.address = address};
  modules_at(address, examine, &word);
  return word;
}

uintptr_t callers_find(uintptr_t return_address, const uintptr_t *stack_words, int count) {
  if (candidate_at(return_address).in_runtime) {
    for (int i = 0; i < count; i++) {
      struct candidate word = candidate_at(stack_words[i]);
      if (word.is_caller) {
        return word.left_out ? 0 : word.address;
      }
    }
  }
  return return_address;
}

typedef char *(*demangle_function)(const char *, char *, size_t *, int *);

struct description {
  uintptr_t address;
  char *text;
  size_t capacity;
};

static void describe(const struct module *module, void *context) {
  const struct description *out = context;
  Dl_info info;
  /* A return address may lie just past the end of the calling function. */
  bool named = dladdr((void *)(out->address - 1), &info) != 0 && info.dli_sname != NULL;
  const char *symbol = named ? info.dli_sname : "";
  /* It comes with the C++ runtime, so this library need not link to that. */
  demangle_function readable = (demangle_function)(uintptr_t)dlsym(module->handle, "__cxa_demangle");
  int status = 0;
  char *plain = readable != NULL && symbol[0] == '_' && symbol[1] == 'Z'
                    ? readable(symbol, NULL, NULL, &status)
                    : NULL;
  snprintf(out->text, out->capacity, "%s!%s", module_name(module), plain == NULL ? symbol : plain);
  free(plain);
}

void callers_describe(uintptr_t address, char *text, size_t capacity) {
  struct description out = {address, text, capacity};
  text[0] = '\0';
  modules_at(address, describe, &out);
}
