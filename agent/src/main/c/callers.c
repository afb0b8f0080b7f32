#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "callers.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

enum { MOST_RANGES = 32, MOST_FRAMES = 16 };

/* One thread at a time adds to these, and any may read them. */
struct ranges {
  _Atomic int count;
  uintptr_t starts[MOST_RANGES];
  uintptr_t ends[MOST_RANGES];
};

typedef _Unwind_Reason_Code (*backtrace_function)(_Unwind_Trace_Fn, void *);
typedef _Unwind_Ptr (*address_function)(struct _Unwind_Context *);
typedef char *(*demangle_function)(const char *, char *, size_t *, int *);

static struct ranges runtimes;
static struct ranges ignored;

/* They come with the C++ runtime, so this library need not link to them. */
static _Atomic backtrace_function unwind;
static _Atomic address_function frame_address;
static _Atomic demangle_function demangle;

static bool contains(const struct ranges *ranges, uintptr_t address) {
  for (int i = atomic_load(&ranges->count) - 1; i >= 0; i--) {
    if (ranges->starts[i] <= address && address < ranges->ends[i]) {
      return true;
    }
  }
  return false;
}

/* Gives a handle if the library is new. That is never closed, so the range stays the library's. */
static void *add(struct ranges *ranges, const struct module *module) {
  int count = atomic_load(&ranges->count);
  void *handle = count < MOST_RANGES && !contains(ranges, module->start)
                     ? dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD)
                     : NULL;
  if (handle != NULL) {
    ranges->starts[count] = module->start;
    ranges->ends[count] = module->end;
    atomic_store(&ranges->count, count + 1);
  }
  return handle;
}

void callers_look_through(const struct module *runtime) {
  void *handle = add(&runtimes, runtime);
  void *walk = handle == NULL ? NULL : dlsym(handle, "_Unwind_Backtrace");
  if (walk != NULL && atomic_load(&unwind) == NULL) {
    atomic_store(&demangle, (demangle_function)(uintptr_t)dlsym(handle, "__cxa_demangle"));
    atomic_store(&frame_address, (address_function)(uintptr_t)dlsym(handle, "_Unwind_GetIP"));
    atomic_store(&unwind, (backtrace_function)(uintptr_t)walk);
  }
}

void callers_ignore(const struct module *module) { add(&ignored, module); }

struct trace {
  uintptr_t caller;
  bool inside;
  int frames;
};

static _Unwind_Reason_Code step(struct _Unwind_Context *context, void *argument) {
  struct trace *trace = argument;
  uintptr_t address = atomic_load(&frame_address)(context);
  if (contains(&runtimes, address)) {
    trace->inside = true;
  } else if (trace->inside) {
    trace->caller = address == 0 ? trace->caller : address;
    return _URC_END_OF_STACK;
  }
  return ++trace->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

uintptr_t callers_find(uintptr_t return_address) {
  struct trace trace = {return_address, false, 0};
  backtrace_function walk = atomic_load(&unwind);
  if (walk != NULL && atomic_load(&frame_address) != NULL && contains(&runtimes, return_address)) {
    walk(step, &trace);
  }
  return contains(&ignored, trace.caller) ? 0 : trace.caller;
}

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
  demangle_function readable = atomic_load(&demangle);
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
