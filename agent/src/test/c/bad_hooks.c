/* Each hook here breaks the rule in one way, and check-hooks.awk has to refuse them all. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HIDDEN __attribute__((noinline)) static

extern void (*into_the_jvm)(void);
extern pthread_mutex_t lock;
extern void *volatile kept;

HIDDEN void call_the_jvm(void) { into_the_jvm(); }

HIDDEN int descend(int depth) { return depth == 0 || kept != NULL ? 1 : descend(depth - 1) / descend(depth / 2); }

HIDDEN int fill(int index) {
  volatile char buffer[1024] = {0};
  return buffer[index];
}

void hook_that_allocates(void) { kept = malloc(1); }

void hook_that_locks(void) { pthread_mutex_lock(&lock); }

void hook_that_enters_the_jvm(void) { call_the_jvm(); }

void hook_that_waits(void) { syscall(SYS_futex, &lock, 0, 0, NULL); }

int hook_that_recurses(int depth) { return descend(depth); }

int hook_with_a_large_frame(int index) { return fill(index); }

int hook_with_a_frame_of_any_size(int size) {
  volatile char buffer[size];
  buffer[0] = 1;
  return buffer[0];
}
