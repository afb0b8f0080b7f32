#include "stack_request.c"

#include "check.h"

/* Stands for the JVM's object for a thread. */
static struct {
  uintptr_t vtable;
  int32_t state;
} java = {0xCAFE, THREAD_IN_NATIVE};

static _Atomic int answered;

static void *answer_all(void *unused) {
  for (struct stack_request request; stack_request_await(&request);) {
    /* A request that was withdrawn meanwhile may have the next one's slot. */
    if (stack_request_end(&request)) {
      CHECK(request.java_thread == (uintptr_t)&java && request.block.slot == (int)request.block.serial + 1);
      answered++;
    }
  }
  return unused;
}

static void ask(uint32_t serial, bool is_scratch) {
  stack_request_ask(stack_request_java_thread(), (struct block_id){(int)serial + 1, serial}, 0, is_scratch);
}

static void *has_no_java_thread(void *other) {
  CHECK(stack_request_java_thread() == 0);
  CHECK(pthread_setspecific(thread_key, &other) == 0 && stack_request_java_thread() == 0);
  return NULL;
}

static void only_a_thread_of_the_same_class_counts_as_a_java_thread(void) {
  pthread_t other;
  CHECK(stack_request_java_thread() == (uintptr_t)&java);
  CHECK(pthread_create(&other, NULL, has_no_java_thread, NULL) == 0 && pthread_join(other, NULL) == 0);
}

static void a_request_that_nobody_answers_is_withdrawn_and_a_late_answer_is_refused(void) {
  ask(1, false);
  CHECK(ticket == FREE && for_new.paid_at > 0);
  CHECK(!stack_request_end(&(struct stack_request){(uintptr_t)&java, {2, 1}}));
}

static void a_thread_that_is_not_in_native_code_does_not_wait(void) {
  for_new.paid_at = 0;
  java.state = THREAD_IN_NATIVE + 4;
  ask(3, false);
  java.state = THREAD_IN_NATIVE;
  CHECK(for_new.paid_at == 0);
}

static void scratch_memory_leaves_most_of_the_budget_to_other_blocks(void) {
  int64_t mostly_spent = clock_nanos(CLOCK_MONOTONIC) + for_known.nanos_per_waited * SAVED_NANOS * 9 / 10;
  for_known.paid_at = mostly_spent;
  ask(5, true);
  CHECK(for_known.paid_at == mostly_spent);
  ask(7, false);
  CHECK(for_known.paid_at > mostly_spent);
}

static void code_that_has_had_a_stack_leaves_time_to_code_that_has_not(void) {
  for_known.paid_at = INT64_MAX;
  for_new.paid_at = 0;
  ask(1, false);
  CHECK(for_known.paid_at == INT64_MAX && for_new.paid_at == 0);
  stack_request_ask(stack_request_java_thread(), (struct block_id){4, 3}, 0x1234, false);
  CHECK(for_new.paid_at > 0);
}

static void scratch_memory_that_is_wanted_counts_as_new_until_it_has_a_stack(void) {
  for_known.paid_at = INT64_MAX;
  stack_request_want(0);
  while (*known_for(0) == WANTED) {
    for_new.paid_at = 0;
    ask(1, true);
    CHECK(for_new.paid_at > 0);
  }
  for_new.paid_at = 0;
  ask(3, true);
  CHECK(for_new.paid_at == 0);
}

static void requests_are_answered_until_they_are_closed(void) {
  pthread_t taker;
  CHECK(pthread_create(&taker, NULL, answer_all, NULL) == 0);
  for (uint32_t serial = 11; answered < 1000; serial += 2) {
    for_known.paid_at = for_new.paid_at = 0;
    ask(serial, false);
  }
  scratch_memory_leaves_most_of_the_budget_to_other_blocks();
  code_that_has_had_a_stack_leaves_time_to_code_that_has_not();
  scratch_memory_that_is_wanted_counts_as_new_until_it_has_a_stack();
  stack_request_close();
  CHECK(pthread_join(taker, NULL) == 0);
  for_known.paid_at = for_new.paid_at = 0;
  ask(1, false);
  CHECK(for_known.paid_at == 0 && for_new.paid_at == 0);
}

int main(void) {
  pthread_key_t key;
  CHECK(!stack_request_open((uintptr_t)&java, sizeof java.vtable));
  CHECK(pthread_key_create(&key, NULL) == 0 && pthread_setspecific(key, &java) == 0);
  CHECK(stack_request_open((uintptr_t)&java, sizeof java.vtable));
  only_a_thread_of_the_same_class_counts_as_a_java_thread();
  a_request_that_nobody_answers_is_withdrawn_and_a_late_answer_is_refused();
  a_thread_that_is_not_in_native_code_does_not_wait();
  requests_are_answered_until_they_are_closed();
  return 0;
}
