#include "allocations.c"

#include "check.h"

enum { THREADS = 4, EVENTS = 200000 };

static _Atomic long references;

unsigned named_frames(void) { return 0; }

int capture_frames(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, uint32_t *ids, int most) {
  (void)jvmti, (void)jni, (void)thread;
  for (int i = 0; i < most / 16; i++) {
    ids[i] = (uint32_t)i;
  }
  return most / 16;
}

static jobject JNICALL new_reference(JNIEnv *jni, jobject object) {
  (void)jni;
  references++;
  return object;
}

static void JNICALL delete_reference(JNIEnv *jni, jobject object) {
  (void)jni, (void)object;
  references--;
}

static const struct JNINativeInterface_ functions = {.NewWeakGlobalRef = new_reference,
                                                     .NewGlobalRef = new_reference,
                                                     .DeleteWeakGlobalRef = delete_reference,
                                                     .DeleteGlobalRef = delete_reference};
static JNIEnv fake_jni = &functions;

static void *thread_storage;

static jvmtiError JNICALL get_storage(jvmtiEnv *jvmti, jthread thread, void **value) {
  (void)jvmti, (void)thread;
  *value = thread_storage;
  return JVMTI_ERROR_NONE;
}

static const struct jvmtiInterface_1_ tool_functions = {.GetThreadLocalStorage = get_storage};
static jvmtiEnv fake_jvmti = &tool_functions;

static void allocate(jlong size) { on_allocation(&fake_jvmti, &fake_jni, NULL, NULL, NULL, size); }

static void *allocate_many(void *unused) {
  for (int i = 0; i < EVENTS; i++) {
    allocate(16);
  }
  return unused;
}

/* Frees what waits, and gives the number of events that it stands for. */
static jlong count_events(void) {
  jlong events = 0;
  take_waiting();
  for (struct allocation *sample; (sample = next_taken()) != NULL;) {
    events += sample->figures[ONE_IN];
    free_allocation(&fake_jni, sample);
  }
  return events;
}

static void samples_come_in_order_with_the_interval_that_they_were_drawn_with(void) {
  const jlong expected[] = {1000, 1000, 2000};
  current_interval = 1000;
  allocate(0);
  current_interval = 2000;
  allocate(1);
  allocate(2);
  take_waiting();
  for (int i = 0; i < 3; i++) {
    struct allocation *sample = next_taken();
    CHECK(sample->figures[SIZE] == i && sample->figures[INTERVAL] == expected[i]);
    free_allocation(&fake_jni, sample);
  }
  CHECK(next_taken() == NULL);
}

/* The estimate's standard error is under 5%, so a miss by 30% is rarer than one in a billion. */
static void a_backlog_from_many_threads_stays_bounded_and_keeps_its_weight(void) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) {
    CHECK(pthread_create(threads + i, NULL, allocate_many, NULL) == 0);
  }
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
  }
  CHECK(backlog < 2 * BACKLOG_BYTES);
  CHECK(llabs(count_events() - THREADS * EVENTS) < THREADS * EVENTS * 3 / 10);
}

static void a_burst_is_thinned_past_its_bound_and_keeps_its_weight(void) {
  Java_dev_linger_agent_source_jvm_JvmSampler_thinBursts(NULL, NULL, 2048);
  for (int i = 0; i < 10000; i++) {
    allocate(99);
  }
  CHECK(references < 2 * 3000);
  CHECK(llabs(count_events() - 10000) < 3000);
  Java_dev_linger_agent_source_jvm_JvmSampler_thinBursts(NULL, NULL, INT32_MAX);
}

static void only_large_objects_are_thinned_and_all_their_bytes_are_counted(void) {
  large_size = 100;
  large_one_in = 10;
  for (int i = 0; i < 100; i++) {
    allocate(99);
  }
  CHECK(count_events() == 100);
  for (int i = 0; i < 10000; i++) {
    allocate(100);
  }
  CHECK(large_bytes == 1000000 && references < 2 * 1300);
  CHECK(llabs(count_events() - 10000) < 2000);
}

static void a_longer_interval_thins_only_the_objects_below_it(void) {
  large_size = INT64_MAX;
  small_one_in = 10;
  for (int i = 0; i < 100; i++) {
    allocate(10 * current_interval);
  }
  CHECK(references == 2 * 100 && count_events() == 100);
  for (int i = 0; i < 10000; i++) {
    allocate(16);
  }
  CHECK(references < 2 * 1300 && llabs(count_events() - 10000) < 2000);
  small_one_in = 1;
}

static void an_ignored_thread_leaves_no_sample(void) {
  thread_storage = &thread_storage;
  allocate(16);
  thread_storage = NULL;
  CHECK(count_events() == 0);
}

static void discarding_gives_back_every_reference(void) {
  allocate(1);
  take_waiting();
  allocate(2);
  discard_allocations(&fake_jni);
  CHECK(references == 0 && backlog == 0);
}

int main(void) {
  CHECK(pthread_key_create(&drawn_interval, NULL) == 0);
  samples_come_in_order_with_the_interval_that_they_were_drawn_with();
  a_backlog_from_many_threads_stays_bounded_and_keeps_its_weight();
  a_burst_is_thinned_past_its_bound_and_keeps_its_weight();
  only_large_objects_are_thinned_and_all_their_bytes_are_counted();
  a_longer_interval_thins_only_the_objects_below_it();
  an_ignored_thread_leaves_no_sample();
  discarding_gives_back_every_reference();
  return 0;
}
