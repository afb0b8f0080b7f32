/*
 * The hooks on the C library's functions for memory and descriptors.
 *
 * THE RULE. A hook runs under any lock, on any stack, in a JNI critical region or in a signal
 * handler. So it never enters the JVM, allocates, locks, or waits without a bound, and it uses
 * under 1 KB of stack. That holds for all that it calls, apart from the function that it stands
 * for. The build checks it from the call graph, with check-hooks.awk.
 *
 * A hook forgets a block before it is released, since another thread can be given its address at
 * once. It also forgets whatever was at an address that it is given, so a release that no hook saw
 * is made good when the address is used again.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "hooks.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "blocks.h"
#include "clock.h"
#include "stack_request.h"

struct picker hooks_pickers[RESOURCES];

static pid_t process;
static uintptr_t page_size;
static uint64_t directory_bytes;

void hooks_open(uint64_t bytes_of_a_directory) {
  process = getpid();
  page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
  directory_bytes = bytes_of_a_directory;
}

/* Where a hook returns to, and where the frame of that function begins. */
struct caller {
  uintptr_t address;
  const uintptr_t *frame;
};

#define CALLER ((struct caller){(uintptr_t)__builtin_return_address(0), __builtin_dwarf_cfa()})

/* The kernel reads the signal mask before it refuses the request, and fails instead of faulting. */
__attribute__((noinline)) static bool is_readable(const uintptr_t *word) {
  return syscall(SYS_rt_sigprocmask, -1, word, NULL, sizeof *word) == 0 || errno != EFAULT;
}

/* The stack may end a few words above the caller. */
static void copy_stack(const uintptr_t *frame, uintptr_t *words) {
  for (int i = 0; i < BLOCK_STACK_WORDS; i++) {
    if (((uintptr_t)(frame + i) & (page_size - 1)) == 0 && !is_readable(frame + i)) {
      return;
    }
    words[i] = frame[i];
  }
}

__attribute__((noinline)) static void sample(uintptr_t key, uintptr_t address, uint64_t size,
                                             uint64_t weight, enum block_kind kind,
                                             struct caller caller) {
  /* A forked child has no JVM, and after vfork it even shares the table. */
  if (getpid() != process) {
    return;
  }
  int error = errno;
  int64_t start = clock_nanos(CLOCK_MONOTONIC);
  bool is_descriptor = kind >= BLOCK_FILE;
  struct picker *picker = &hooks_pickers[is_descriptor ? RESOURCE_DESCRIPTORS : RESOURCE_MEMORY];
  /* One function of the JDK opens everybody's files, so descriptors have no groups. */
  _Atomic uint32_t *releases = is_descriptor ? NULL : picker_group(picker, caller.address, size);
  uintptr_t java_thread = stack_request_java_thread();
  struct block block = {.address = address,
                        .size = size,
                        .weight = weight,
                        .caller = caller.address,
                        .releases = releases,
                        .born_nanos = start,
                        .kind = kind,
                        .origin = java_thread == 0 ? 0 : caller.address + java_thread + is_descriptor};
  prctl(PR_GET_NAME, block.thread);
  copy_stack(caller.frame, block.stack_words);
  struct block_id id = blocks_add(key, &block);
  picker_charge(picker, size, clock_nanos(CLOCK_MONOTONIC) - start);
  if (id.serial != 0 && java_thread != 0) {
    bool is_scratch = releases != NULL && *releases >= PICKER_RELEASES_PER_INTERVAL;
    stack_request_ask(java_thread, id, block.origin, is_scratch);
  }
  errno = error;
}

static inline uintptr_t allocated(uintptr_t address, uint64_t size, struct caller caller) {
  if (address != 0) {
    blocks_forget(address);
    uint64_t weight = picker_weigh(&hooks_pickers[RESOURCE_MEMORY], caller.address, size);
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

static void mapped(uintptr_t address, uint64_t size, struct caller caller) {
  uint64_t weight = picker_weigh(&hooks_pickers[RESOURCE_MEMORY], caller.address, size);
  if (weight != 0) {
    sample(blocks_mapping_key(address, size), address, size, weight, BLOCK_MAPPING, caller);
  }
}

static void closing(int descriptor) {
  uintptr_t key = blocks_descriptor_key(descriptor);
  /* After vfork, a child closes descriptors of its own while it shares the table. */
  if (descriptor >= 0 && blocks_may_have(key) && getpid() == process) {
    blocks_remove(key);
  }
}

static int opened(int descriptor, enum block_kind kind, struct caller caller) {
  if (descriptor >= 0) {
    closing(descriptor);
    uint64_t weight =
        picker_weigh(&hooks_pickers[RESOURCE_DESCRIPTORS], caller.address, DESCRIPTOR_BYTES);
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
      int descriptor = fileno_unlocked((FILE *)stream);    \
      opened(descriptor, BLOCK_FILE, CALLER);              \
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
__attribute__((noinline)) static enum block_kind kind_of(int descriptor) {
  struct stat status;
  int error = errno;
  mode_t mode = syscall(SYS_fstat, descriptor, &status) == 0 ? status.st_mode : 0;
  errno = error;
  return S_ISDIR(mode)    ? BLOCK_DIRECTORY
         : S_ISSOCK(mode) ? BLOCK_SOCKET
         : S_ISFIFO(mode) ? BLOCK_PIPE
                          : BLOCK_FILE;
}

HOOK(dup) {
  int copy = (int)FORWARD(dup);
  return (word)opened(copy, kind_of(copy), CALLER);
}

/* The C library's own calls are not hooked, so a directory's buffer is counted here. */
static word listing(word directory, struct caller caller) {
  if (directory != 0) {
    opened(dirfd((DIR *)directory), BLOCK_DIRECTORY, caller);
    allocated(directory, directory_bytes, caller);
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
  closing(a == 0 ? -1 : fileno_unlocked((FILE *)a));
  errno = error;
  return FORWARD(fclose);
}

#define TAKES(name) {#name, (void (*)(void))hook_##name, &real_##name, false},
#define RELEASES(name) {#name, (void (*)(void))hook_##name, &real_##name, true},
#define ALL_OF(array) {array, sizeof(array) / sizeof((array)[0])}

static const struct import memory[] = {
    TAKES(malloc) TAKES(calloc) TAKES(aligned_alloc) TAKES(memalign) TAKES(valloc) TAKES(pvalloc)
    TAKES(posix_memalign) TAKES(strdup) TAKES(__strdup) TAKES(strndup) TAKES(mmap) TAKES(mmap64)
    RELEASES(realloc) RELEASES(reallocarray) RELEASES(free) RELEASES(munmap) RELEASES(mremap)
    OPERATORS(TAKES, RELEASES)};

static const struct import descriptors[] = {
    TAKES(open) TAKES(open64) TAKES(__open_2) TAKES(__open64_2) TAKES(openat) TAKES(openat64)
    TAKES(creat) TAKES(mkstemp) TAKES(memfd_create) TAKES(dup) TAKES(socket) TAKES(accept)
    TAKES(accept4) TAKES(epoll_create) TAKES(epoll_create1) TAKES(eventfd) TAKES(timerfd_create)
    TAKES(inotify_init) TAKES(inotify_init1) TAKES(pipe) TAKES(pipe2) TAKES(socketpair)
    TAKES(fopen) TAKES(fopen64) TAKES(opendir) TAKES(fdopendir)
    RELEASES(close) RELEASES(fclose) RELEASES(closedir)};

static const struct import looked_up[] = {TAKES(fdopendir) TAKES(openat64)};

const struct imports hooks_imports[RESOURCES] = {ALL_OF(memory), ALL_OF(descriptors)};
const struct imports hooks_looked_up_by_nio = ALL_OF(looked_up);
