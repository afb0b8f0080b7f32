#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "interpose.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "blocks.h"
#include "callers.h"
#include "imports.h"

struct picker interpose_pickers[RESOURCES];

static stack_function capture;
static pid_t process;
static uintptr_t page_size;
static size_t (*usable_size)(void *);

static atomic_flag scanning = ATOMIC_FLAG_INIT;
static _Atomic uint64_t scanned_version;
static _Atomic bool unhooked[RESOURCES];
static char unhooked_in[RESOURCES][128];

static int64_t nano_time(void) {
  struct timespec now = {0, 0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

__attribute__((noinline)) static void sample(uintptr_t key, uintptr_t address, uint64_t size,
                                             uint64_t weight, enum block_kind kind,
                                             uintptr_t return_address) {
  int error = errno;
  int64_t start = nano_time();
  struct picker *picker =
      &interpose_pickers[kind >= BLOCK_FILE ? RESOURCE_DESCRIPTORS : RESOURCE_MEMORY];
  _Atomic uint32_t *releases = picker_group(picker, return_address, size);
  /* A forked child has no JVM, and after vfork it even shares the table. */
  uintptr_t caller = getpid() == process ? callers_find(return_address) : 0;
  if (caller != 0) {
    /* One function of the JDK opens everybody's files, so descriptors have no groups. */
    struct block block = {.address = address,
                          .size = size,
                          .weight = weight,
                          .caller = caller,
                          .releases = kind >= BLOCK_FILE ? NULL : releases,
                          .born_nanos = start,
                          .kind = kind};
    prctl(PR_GET_NAME, block.thread);
    block.depth = capture(block.frames, BLOCK_FRAMES);
    blocks_add(key, &block);
  } else {
    atomic_fetch_add(releases, 1);
  }
  picker_charge(picker, size, nano_time() - start);
  errno = error;
}

#define CALLER ((uintptr_t)__builtin_return_address(0))

static inline uintptr_t allocated(uintptr_t address, uint64_t size, uintptr_t caller) {
  if (address != 0) {
    blocks_forget(address);
    uint64_t weight = picker_weigh(&interpose_pickers[RESOURCE_MEMORY], caller, size);
    if (weight != 0) {
      sample(address, address, size, weight, BLOCK_MALLOC, caller);
    }
  }
  return address;
}

static inline void freeing(uintptr_t address) {
  if (address != 0) {
    blocks_forget(address);
  }
}

static uint64_t whole_pages(uint64_t size) { return (size + page_size - 1) & ~(page_size - 1); }

static void mapped(uintptr_t address, uint64_t size, uintptr_t caller) {
  uint64_t weight = picker_weigh(&interpose_pickers[RESOURCE_MEMORY], caller, size);
  if (weight != 0) {
    sample(blocks_mapping_key(address), address, size, weight, BLOCK_MAPPING, caller);
  }
}

static void closing(int descriptor) {
  uintptr_t key = blocks_descriptor_key(descriptor);
  /* After vfork, a child closes descriptors of its own while it shares the table. */
  if (descriptor >= 0 && atomic_load(&blocks_filter[blocks_hash(key)]) != 0 && getpid() == process) {
    blocks_remove(key);
  }
}

static int opened(int descriptor, enum block_kind kind, uintptr_t caller) {
  if (descriptor >= 0) {
    closing(descriptor);
    uint64_t weight =
        picker_weigh(&interpose_pickers[RESOURCE_DESCRIPTORS], caller, DESCRIPTOR_BYTES);
    if (weight != 0) {
      sample(blocks_descriptor_key(descriptor), (uintptr_t)descriptor, DESCRIPTOR_BYTES, weight, kind,
             caller);
    }
  }
  return descriptor;
}

/*
 * Every hooked function takes at most six integers or pointers, which both supported processors
 * pass in registers, for variadic functions too. So one signature passes on any of them.
 */
typedef uintptr_t word;
typedef word (*forward_function)(word, word, word, word, word, word);

#define HOOK(name)          \
  static void *real_##name; \
  static word hook_##name(word a, word b, word c, word d, word e, word f)
#define FORWARD(name) ((forward_function)(uintptr_t)real_##name)(a, b, c, d, e, f)

#define ALLOCATES(name, size) \
  HOOK(name) { return allocated(FORWARD(name), (size), CALLER); }
#define FREES(name)       \
  HOOK(name) {            \
    freeing(a);           \
    return FORWARD(name); \
  }
#define REALLOCATES(name, size)                       \
  HOOK(name) {                                        \
    freeing(a);                                       \
    return allocated(FORWARD(name), (size), CALLER);  \
  }
#define COPIES_TEXT(name)                                                           \
  HOOK(name) {                                                                      \
    word copy = FORWARD(name);                                                      \
    return copy == 0 ? 0 : allocated(copy, strlen((const char *)copy) + 1, CALLER); \
  }
/* Address space that cannot be accessed is only reserved. */
#define MAPS(name)                                                  \
  HOOK(name) {                                                      \
    word address = FORWARD(name);                                   \
    if (address != (word)MAP_FAILED) {                              \
      blocks_unmap(address, address + whole_pages(b));              \
      if (((int)d & MAP_ANONYMOUS) != 0 && (int)c != PROT_NONE) {   \
        mapped(address, whole_pages(b), CALLER);                    \
      }                                                             \
    }                                                               \
    return address;                                                 \
  }
#define OPENS(name, kind) \
  HOOK(name) { return (word)opened((int)FORWARD(name), (kind), CALLER); }
#define OPENS_PAIR(name, pair, kind)                  \
  HOOK(name) {                                        \
    word result = FORWARD(name);                      \
    if ((int)result == 0) {                           \
      opened(((const int *)(pair))[0], (kind), CALLER); \
      opened(((const int *)(pair))[1], (kind), CALLER); \
    }                                                 \
    return result;                                    \
  }
#define OPENS_STREAM(name)                                 \
  HOOK(name) {                                             \
    word stream = FORWARD(name);                           \
    if (stream != 0) {                                     \
      opened(fileno((FILE *)stream), BLOCK_FILE, CALLER);  \
    }                                                      \
    return stream;                                         \
  }

ALLOCATES(malloc, a)
ALLOCATES(calloc, a * b)
ALLOCATES(aligned_alloc, b)
ALLOCATES(memalign, b)
ALLOCATES(valloc, a)
ALLOCATES(pvalloc, whole_pages(a))
REALLOCATES(realloc, b)
REALLOCATES(reallocarray, b * c)
COPIES_TEXT(strdup)
COPIES_TEXT(__strdup)
COPIES_TEXT(strndup)
FREES(free)
MAPS(mmap)
MAPS(mmap64)

HOOK(posix_memalign) {
  word result = FORWARD(posix_memalign);
  if ((int)result == 0) {
    allocated((uintptr_t)*(void **)a, c, CALLER);
  }
  return result;
}

HOOK(munmap) {
  blocks_unmap(a, a + whole_pages(b));
  return FORWARD(munmap);
}

/* Only a mapping that was sampled is known to be anonymous. */
HOOK(mremap) {
  bool sampled = blocks_unmap(a, a + whole_pages(b));
  word address = FORWARD(mremap);
  if (sampled && address != (word)MAP_FAILED) {
    mapped(address, whole_pages(c), CALLER);
  }
  return address;
}

/* The forms of operator new and delete, which matter only where they do not call malloc. */
#define OPERATORS(NEW, DELETE)                                                               \
  NEW(_Znwm) NEW(_Znam) NEW(_ZnwmRKSt9nothrow_t) NEW(_ZnamRKSt9nothrow_t)                    \
  NEW(_ZnwmSt11align_val_t) NEW(_ZnamSt11align_val_t)                                        \
  NEW(_ZnwmSt11align_val_tRKSt9nothrow_t) NEW(_ZnamSt11align_val_tRKSt9nothrow_t)            \
  DELETE(_ZdlPv) DELETE(_ZdaPv) DELETE(_ZdlPvm) DELETE(_ZdaPvm)                              \
  DELETE(_ZdlPvRKSt9nothrow_t) DELETE(_ZdaPvRKSt9nothrow_t)                                  \
  DELETE(_ZdlPvSt11align_val_t) DELETE(_ZdaPvSt11align_val_t)                                \
  DELETE(_ZdlPvmSt11align_val_t) DELETE(_ZdaPvmSt11align_val_t)                              \
  DELETE(_ZdlPvSt11align_val_tRKSt9nothrow_t) DELETE(_ZdaPvSt11align_val_tRKSt9nothrow_t)
#define NEW_HOOK(name) ALLOCATES(name, a)

OPERATORS(NEW_HOOK, FREES)

OPENS(open, BLOCK_FILE)
OPENS(open64, BLOCK_FILE)
OPENS(__open_2, BLOCK_FILE)
OPENS(__open64_2, BLOCK_FILE)
OPENS(openat, BLOCK_FILE)
OPENS(openat64, BLOCK_FILE)
OPENS(creat, BLOCK_FILE)
OPENS(mkstemp, BLOCK_FILE)
OPENS(memfd_create, BLOCK_FILE)
OPENS(socket, BLOCK_SOCKET)
OPENS(accept, BLOCK_SOCKET)
OPENS(accept4, BLOCK_SOCKET)
OPENS(epoll_create, BLOCK_EVENT)
OPENS(epoll_create1, BLOCK_EVENT)
OPENS(eventfd, BLOCK_EVENT)
OPENS(timerfd_create, BLOCK_EVENT)
OPENS(inotify_init, BLOCK_EVENT)
OPENS(inotify_init1, BLOCK_EVENT)
OPENS_PAIR(pipe, a, BLOCK_PIPE)
OPENS_PAIR(pipe2, a, BLOCK_PIPE)
OPENS_PAIR(socketpair, d, BLOCK_SOCKET)
OPENS_STREAM(fopen)
OPENS_STREAM(fopen64)

/* Older C libraries have no symbol for fstat. */
HOOK(dup) {
  int copy = (int)FORWARD(dup);
  struct stat status;
  if (copy >= 0 && syscall(SYS_fstat, copy, &status) == 0) {
    opened(copy,
           S_ISDIR(status.st_mode)    ? BLOCK_DIRECTORY
           : S_ISSOCK(status.st_mode) ? BLOCK_SOCKET
           : S_ISFIFO(status.st_mode) ? BLOCK_PIPE
                                      : BLOCK_FILE,
           CALLER);
  }
  return (word)copy;
}

/* The C library's own calls are not hooked, as it makes them under locks that the JVM needs. */
static word listing(word directory, uintptr_t caller) {
  if (directory != 0) {
    opened(dirfd((DIR *)directory), BLOCK_DIRECTORY, caller);
    if (usable_size != NULL) {
      allocated(directory, usable_size((void *)directory), caller);
    }
  }
  return directory;
}

HOOK(opendir) { return listing(FORWARD(opendir), CALLER); }

HOOK(fdopendir) { return listing(FORWARD(fdopendir), CALLER); }

HOOK(closedir) {
  if (a != 0) {
    closing(dirfd((DIR *)a));
    freeing(a);
  }
  return FORWARD(closedir);
}

HOOK(close) {
  closing((int)a);
  return FORWARD(close);
}

HOOK(fclose) {
  int error = errno;
  closing(a == 0 ? -1 : fileno((FILE *)a));
  errno = error;
  return FORWARD(fclose);
}

#define TAKES(name) {#name, (void (*)(void))hook_##name, &real_##name, false},
#define RELEASES(name) {#name, (void (*)(void))hook_##name, &real_##name, true},
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const struct import memory[] = {
    TAKES(malloc) TAKES(calloc) TAKES(aligned_alloc) TAKES(memalign) TAKES(valloc) TAKES(pvalloc)
    TAKES(posix_memalign) TAKES(strdup) TAKES(__strdup) TAKES(strndup) TAKES(mmap) TAKES(mmap64)
    RELEASES(realloc) RELEASES(reallocarray) RELEASES(free) RELEASES(munmap) RELEASES(mremap)
    RELEASES(closedir) OPERATORS(TAKES, RELEASES)};

static const struct import descriptors[] = {
    TAKES(open) TAKES(open64) TAKES(__open_2) TAKES(__open64_2) TAKES(openat) TAKES(openat64)
    TAKES(creat) TAKES(mkstemp) TAKES(memfd_create) TAKES(dup) TAKES(socket) TAKES(accept)
    TAKES(accept4) TAKES(epoll_create) TAKES(epoll_create1) TAKES(eventfd) TAKES(timerfd_create)
    TAKES(inotify_init) TAKES(inotify_init1) TAKES(pipe) TAKES(pipe2) TAKES(socketpair)
    TAKES(fopen) TAKES(fopen64) TAKES(opendir) TAKES(fdopendir)
    RELEASES(close) RELEASES(fclose) RELEASES(closedir)};

/* The JDK's libnio.so looks these up as it starts, before any agent runs. */
static const struct import looked_up[] = {TAKES(fdopendir) TAKES(openat64)};

/* The default scope is the one in which libraries find these, so a preloaded allocator is found. */
void interpose_open(stack_function java_stack) {
  capture = java_stack;
  process = getpid();
  page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
  const void *allocator = dlsym(RTLD_DEFAULT, "malloc");
  for (size_t i = 0; i < COUNT(memory); i++) {
    void *real = dlsym(RTLD_DEFAULT, memory[i].name);
    bool is_operator = strncmp(memory[i].name, "_Z", 2) == 0;
    *memory[i].real = !is_operator || modules_same(allocator, real) ? real : NULL;
  }
  for (size_t i = 0; i < COUNT(descriptors); i++) {
    *descriptors[i].real = dlsym(RTLD_DEFAULT, descriptors[i].name);
  }
  void *measure = dlsym(RTLD_DEFAULT, "malloc_usable_size");
  usable_size = modules_same(allocator, measure) ? (size_t(*)(void *))(uintptr_t)measure : NULL;
  dlerror();
}

static bool exports(const struct module *module, const char *name) {
  void *handle = module->handle != NULL ? module->handle : dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD);
  return handle != NULL && module_holds(module, (uintptr_t)dlsym(handle, name));
}

/* One that comes with another allocator may prefer that, which shows only once it has called it. */
static bool has_usual_allocator(const struct module *module) {
  const void *own = module->handle == NULL ? NULL : dlsym(module->handle, "malloc");
  return own == NULL || own == real_malloc || modules_same(own, real_opendir);
}

static void hook_resource(const struct module *module, enum resource resource,
                          const struct import *imports, size_t count) {
  if (!imports_hook(module, imports, count, has_usual_allocator(module)) &&
      !atomic_load(&unhooked[resource])) {
    snprintf(unhooked_in[resource], sizeof unhooked_in[resource], "%s", module_name(module));
    atomic_store(&unhooked[resource], true);
  }
}

static void hook_module(const struct module *module, void *context) {
  (void)context;
  if (module_holds(module, (uintptr_t)real_malloc) || module_holds(module, (uintptr_t)real_opendir) ||
      module_holds(module, (uintptr_t)real_close) || module_holds(module, (uintptr_t)&process) ||
      exports(module, "__tls_get_addr")) {
    return;
  }
  /* Taking a stack waits for a safepoint to end, and these hold locks that one may need. */
  if (exports(module, "JNI_CreateJavaVM") || exports(module, "Agent_OnLoad") ||
      exports(module, "Agent_OnAttach")) {
    callers_ignore(module);
    return;
  }
  const char *name = module_name(module);
  /* The JDK's zlib streams are tracked in Java, with the objects that own them. */
  if (strcmp(name, "libzip.so") == 0) {
    callers_ignore(module);
    return;
  }
  if (strncmp(name, "libstdc++.", 10) == 0 || strncmp(name, "libc++", 6) == 0 ||
      strncmp(name, "libz.", 5) == 0) {
    callers_look_through(module);
  }
  hook_resource(module, RESOURCE_MEMORY, memory, COUNT(memory));
  hook_resource(module, RESOURCE_DESCRIPTORS, descriptors, COUNT(descriptors));
  for (size_t i = 0; strcmp(name, "libnio.so") == 0 && i < COUNT(looked_up); i++) {
    imports_hook_variables(module, &looked_up[i]);
  }
}

/* It never waits for another scan, since that one may be waiting for this thread's dlopen. */
void interpose_scan(bool changed_only) {
  uint64_t version = modules_version();
  if ((changed_only && version == atomic_load(&scanned_version)) ||
      atomic_flag_test_and_set(&scanning)) {
    return;
  }
  int error = errno;
  modules_each(hook_module, NULL);
  errno = error;
  atomic_store(&scanned_version, version);
  atomic_flag_clear(&scanning);
}

const char *interpose_unhooked(enum resource resource) {
  return atomic_load(&unhooked[resource]) ? unhooked_in[resource] : NULL;
}
