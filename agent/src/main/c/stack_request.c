#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "stack_request.h"

#include <limits.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"

enum { THREAD_IN_NATIVE = 4, MOST_KEYS = 1024, WAIT_PRIVATE = 128, WAKE_PRIVATE = 129 };

/*
 * An answer takes a tenth of a millisecond, and on a busy machine some turns of its scheduler. All
 * threads together wait for a two-hundredth of the time, and can save up 30 ms of that. Code that
 * has had no stack lately has a twentieth to itself, and can save up 60 ms. Otherwise the first of
 * several calls that always come together could get all the time, and the others never a stack.
 */
enum { LONGEST_WAIT_NANOS = 15000000, SAVED_NANOS = 30000000, ORIGIN_BITS = 10 };
enum { KNOWN_NANOS = 500000000, WANTED = -1 };

struct budget {
  const int64_t nanos_per_waited;
  const int64_t saved_nanos;
  /* When the waits so far will have been paid for. */
  _Atomic int64_t paid_at;
};

static struct budget for_known = {200, SAVED_NANOS, 0};
static struct budget for_new = {20, 2 * SAVED_NANOS, 0};
static _Atomic int64_t known_until[1 << ORIGIN_BITS];

/* The ticket is one of these, or else the serial of the block that is asked for, which is odd. */
enum { FREE = 0, WRITING = 2, CLOSED = 4 };

static _Atomic uint32_t ticket = CLOSED;
static _Atomic uintptr_t asking_thread;
static _Atomic int asked_slot;

/* HotSpot keeps each of its threads under one key. Those that run Java code share one C++ class. */
static pthread_key_t thread_key;
static size_t state_in_thread;
static _Atomic uintptr_t java_thread_vtable;

/* A critical downcall never leaves the Java state, and the JVM calls libraries from its own too. */
static bool is_in_native(uintptr_t thread, size_t state_offset) {
  return *(const volatile int32_t *)(thread + state_offset) == THREAD_IN_NATIVE;
}

__attribute__((noinline)) static void wake_all(void) {
  syscall(SYS_futex, &ticket, WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

__attribute__((noinline)) static void wait_briefly(uint32_t seen, int64_t waited) {
  const struct timespec longest = {0, LONGEST_WAIT_NANOS - waited};
  syscall(SYS_futex, &ticket, WAIT_PRIVATE, seen, &longest, NULL, 0);
}

static bool pass_ticket(uint32_t from, uint32_t to) {
  return atomic_compare_exchange_strong(&ticket, &from, to);
}

bool stack_request_open(uintptr_t java_thread, size_t state_offset) {
  for (pthread_key_t key = 0; key < MOST_KEYS; key++) {
    if ((uintptr_t)pthread_getspecific(key) == java_thread && is_in_native(java_thread, state_offset)) {
      thread_key = key;
      state_in_thread = state_offset;
      atomic_store(&java_thread_vtable, *(const uintptr_t *)java_thread);
      atomic_store(&ticket, FREE);
      return true;
    }
  }
  return false;
}

void stack_request_close(void) {
  atomic_store(&ticket, CLOSED);
  wake_all();
}

uintptr_t stack_request_java_thread(void) {
  uintptr_t vtable = atomic_load(&java_thread_vtable);
  const uintptr_t *thread = vtable == 0 ? NULL : pthread_getspecific(thread_key);
  return thread != NULL && *thread == vtable ? (uintptr_t)thread : 0;
}

static _Atomic int64_t *known_for(uintptr_t origin) {
  return &known_until[(uint64_t)origin * UINT64_C(0x9E3779B97F4A7C15) >> (64 - ORIGIN_BITS)];
}

void stack_request_want(uintptr_t origin) { atomic_store(known_for(origin), WANTED); }

void stack_request_ask(uintptr_t java_thread, struct block_id block, uintptr_t origin, bool is_scratch) {
  int64_t start = clock_nanos(CLOCK_MONOTONIC);
  _Atomic int64_t *known = known_for(origin);
  is_scratch = is_scratch && atomic_load(known) != WANTED;
  struct budget *budget = is_scratch || start < atomic_load(known) ? &for_known : &for_new;
  int64_t paid = atomic_load(&budget->paid_at);
  if (paid - start > budget->nanos_per_waited * (is_scratch ? SAVED_NANOS / 8 : budget->saved_nanos) ||
      !is_in_native(java_thread, state_in_thread)) {
    return;
  }
  /* Many threads could finish a whole burst while the first waits, so new code takes its turn. */
  uint32_t other = atomic_load(&ticket);
  if (budget == &for_new && other % 2 == 1) {
    wait_briefly(other, 0);
  }
  if (!pass_ticket(FREE, WRITING)) {
    return;
  }
  atomic_store(&asking_thread, java_thread);
  atomic_store(&asked_slot, block.slot);
  if (pass_ticket(WRITING, block.serial)) {
    wake_all();
    int64_t waited;
    while ((waited = clock_nanos(CLOCK_MONOTONIC) - start) < LONGEST_WAIT_NANOS &&
           atomic_load(&ticket) == block.serial) {
      wait_briefly(block.serial, waited);
    }
    if (!pass_ticket(block.serial, FREE)) {
      atomic_store(known, start + KNOWN_NANOS);
    }
    /* Any more was spent waiting for a processor. */
    waited = waited < LONGEST_WAIT_NANOS ? waited : LONGEST_WAIT_NANOS;
    atomic_store(&budget->paid_at, (paid > start ? paid : start) + waited * budget->nanos_per_waited);
  }
}

bool stack_request_await(struct stack_request *request) {
  for (uint32_t seen; (seen = atomic_load(&ticket)) != CLOSED;) {
    if (seen % 2 == 1) {
      *request = (struct stack_request){atomic_load(&asking_thread), {atomic_load(&asked_slot), seen}};
      return true;
    }
    syscall(SYS_futex, &ticket, WAIT_PRIVATE, seen, NULL, NULL, 0);
  }
  return false;
}

bool stack_request_end(const struct stack_request *request) {
  bool waited = pass_ticket(request->block.serial, FREE);
  wake_all();
  return waited;
}
