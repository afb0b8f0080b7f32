/*
 * Receives the JVM's sampled allocation event, and keeps the samples until Java takes them. The
 * event comes before the object's constructor and during class loading, so no Java code runs here.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "clock.h"
#include "frames.h"

#define SAMPLER(name) JNICALL Java_dev_linger_agent_source_jvm_JvmSampler_##name
#define DEEPEST_STACK 1024
#define JVM_DEFAULT_INTERVAL (512 * 1024)

/* Past this many waiting bytes, each further step halves the chance of keeping a sample. */
#define BACKLOG_BYTES (2 << 20)
#define BACKLOG_STEP (128 << 10)

/* The indexes of what JvmSampler reads. */
enum { SIZE, INTERVAL, ONE_IN, TIME, COST, PAUSES, HASH, LENGTH, FIGURES };

struct allocation {
  struct allocation *next;
  /* The object, or else its class, if figures[HASH] stands for the object. */
  jweak object;
  jobject thread;
  jlong figures[FIGURES];
  /* What it counts for in the backlog. */
  size_t charge;
  int depth;
  uint32_t frames[];
};

static jvmtiEnv *sampler_jvmti;
static pthread_key_t drawn_interval;
static _Atomic jint current_interval = JVM_DEFAULT_INTERVAL;
static _Atomic jlong small_one_in = 1;
static _Atomic jlong large_size = INT64_MAX;
static _Atomic jlong large_one_in = 1;
static _Atomic jlong large_bytes;
static _Atomic jlong largest_referenced = INT64_MAX;
static jclass byte_array;
static _Atomic uint64_t random_state;
static _Atomic jlong pauses;

/* Any thread adds to the first list, newest first. Java reads the second, oldest first. */
static struct allocation *_Atomic waiting;
static struct allocation *taken;
static _Atomic size_t backlog;
static _Atomic size_t least_charge;

static int is_picked(jlong one_in) {
  uint64_t z = random_state += 0x9E3779B97F4A7C15u;
  z = (z ^ (z >> 32)) * 0xD6E8FEB86659FD93u;
  z = (z ^ (z >> 32)) * 0xD6E8FEB86659FD93u;
  return (z ^ (z >> 32)) % (uint64_t)one_in == 0;
}

/*
 * Keeps the backlog bounded when Java does not come for it, and the weights unbiased. It works like
 * a wider interval, so an object that spans many intervals is thinned that much less.
 */
static jlong one_in_for_backlog(jlong size, jlong interval) {
  size_t bytes = backlog;
  size_t steps = bytes < BACKLOG_BYTES ? 0 : (bytes - BACKLOG_BYTES) / BACKLOG_STEP + 1;
  jlong one_in = (jlong)1 << (steps < 32 ? steps : 32);
  jlong spanned = interval > 0 && size > interval ? size / interval : 1;
  return one_in > spanned ? one_in / spanned : 1;
}

static size_t size_for(int depth) {
  return sizeof(struct allocation) + (size_t)depth * sizeof(uint32_t);
}

static void add_allocation(struct allocation *sample) {
  size_t least = least_charge;
  sample->charge = size_for(sample->depth) < least ? least : size_for(sample->depth);
  backlog += sample->charge;
  sample->next = waiting;
  while (!atomic_compare_exchange_weak(&waiting, &sample->next, sample)) {
  }
}

static void take_waiting(void) {
  struct allocation *sample = taken == NULL ? atomic_exchange(&waiting, NULL) : NULL;
  while (sample != NULL) {
    struct allocation *older = sample->next;
    sample->next = taken;
    taken = sample;
    sample = older;
  }
}

static struct allocation *next_taken(void) {
  struct allocation *sample = taken;
  if (sample != NULL) {
    taken = sample->next;
    backlog -= sample->charge;
  }
  return sample;
}

/* A thread draws its next distance at each sample, so this one's was drawn at the one before. */
static jlong interval_of_this_sample(void) {
  intptr_t drawn = (intptr_t)pthread_getspecific(drawn_interval);
  intptr_t next = current_interval;
  pthread_setspecific(drawn_interval, (void *)next);
  return drawn == 0 ? next : drawn;
}

/* An object gets a weak reference or an identity hash, as WeakReferenceRule explains. */
static void identify(jvmtiEnv *jvmti, JNIEnv *jni, jobject object, jclass type, jlong size,
                     struct allocation *sample) {
  jlong largest = largest_referenced;
  jint hash = 0;
  jboolean is_array = JNI_FALSE;
  if (largest != INT64_MAX && (size > largest || !(*jni)->IsSameObject(jni, type, byte_array))) {
    (*jvmti)->GetObjectHashCode(jvmti, object, &hash);
    (*jvmti)->IsArrayClass(jvmti, type, &is_array);
  }
  sample->object = (*jni)->NewWeakGlobalRef(jni, hash == 0 ? object : type);
  sample->figures[HASH] = hash;
  sample->figures[LENGTH] = is_array ? (*jni)->GetArrayLength(jni, object) : -1;
}

static void JNICALL on_allocation(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jobject object,
                                  jclass type, jlong size) {
  void *ignored = NULL;
  (*jvmti)->GetThreadLocalStorage(jvmti, NULL, &ignored);
  if (ignored != NULL) {
    return;
  }
  jlong interval = interval_of_this_sample();
  jlong small = small_one_in;
  jlong one_in = one_in_for_backlog(size, interval) * (size < interval * small ? small : 1);
  if (size >= large_size) {
    large_bytes += size;
    one_in *= large_one_in;
  }
  struct allocation *sample = is_picked(one_in) ? malloc(size_for(DEEPEST_STACK)) : NULL;
  if (sample == NULL) {
    return;
  }
  jlong start = clock_nanos(CLOCK_THREAD_CPUTIME_ID);
  unsigned named = named_frames();
  sample->depth = capture_frames(jvmti, jni, thread, sample->frames, DEEPEST_STACK);
  struct allocation *shrunk = realloc(sample, size_for(sample->depth));
  sample = shrunk == NULL ? sample : shrunk;
  identify(jvmti, jni, object, type, size, sample);
  sample->thread = (*jni)->NewGlobalRef(jni, thread);
  sample->figures[SIZE] = size;
  sample->figures[INTERVAL] = interval;
  sample->figures[ONE_IN] = one_in;
  sample->figures[PAUSES] = pauses;
  sample->figures[TIME] = clock_nanos(CLOCK_MONOTONIC);
  sample->figures[COST] = named == named_frames() ? clock_nanos(CLOCK_THREAD_CPUTIME_ID) - start : -1;
  add_allocation(sample);
}

static void JNICALL on_collector_pause(jvmtiEnv *jvmti) {
  (void)jvmti;
  pauses++;
}

static void free_allocation(JNIEnv *jni, struct allocation *sample) {
  (*jni)->DeleteWeakGlobalRef(jni, sample->object);
  (*jni)->DeleteGlobalRef(jni, sample->thread);
  free(sample);
}

static void discard_allocations(JNIEnv *jni) {
  for (take_waiting(); taken != NULL; take_waiting()) {
    free_allocation(jni, next_taken());
  }
}

/* The environment is never disposed of: an event may still be using it. */
JNIEXPORT jint SAMPLER(acquire)(JNIEnv *jni, jclass type) {
  (void)type;
  JavaVM *vm;
  if (sampler_jvmti == NULL &&
      (pthread_key_create(&drawn_interval, NULL) != 0 || (*jni)->GetJavaVM(jni, &vm) != JNI_OK ||
       (*vm)->GetEnv(vm, (void **)&sampler_jvmti, JVMTI_VERSION_11) != JNI_OK)) {
    return JVMTI_ERROR_INVALID_ENVIRONMENT;
  }
  byte_array = byte_array == NULL ? (*jni)->NewGlobalRef(jni, (*jni)->FindClass(jni, "[B")) : byte_array;
  discard_allocations(jni);
  random_state = (uint64_t)clock_nanos(CLOCK_MONOTONIC);
  jvmtiCapabilities wanted = {.can_generate_sampled_object_alloc_events = 1,
                              .can_generate_garbage_collection_events = 1,
                              .can_get_line_numbers = 1};
  jvmtiEventCallbacks callbacks = {.SampledObjectAlloc = on_allocation,
                                   .GarbageCollectionStart = on_collector_pause};
  jvmtiError error = (*sampler_jvmti)->AddCapabilities(sampler_jvmti, &wanted);
  return error != JVMTI_ERROR_NONE
             ? error
             : (*sampler_jvmti)->SetEventCallbacks(sampler_jvmti, &callbacks, sizeof callbacks);
}

JNIEXPORT void SAMPLER(enable)(JNIEnv *jni, jclass type, jboolean on) {
  (void)jni, (void)type;
  jvmtiEnv *jvmti = sampler_jvmti;
  jvmtiEventMode mode = on ? JVMTI_ENABLE : JVMTI_DISABLE;
  (*jvmti)->SetEventNotificationMode(jvmti, mode, JVMTI_EVENT_GARBAGE_COLLECTION_START, NULL);
  (*jvmti)->SetEventNotificationMode(jvmti, mode, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
}

JNIEXPORT void SAMPLER(setInterval)(JNIEnv *jni, jclass type, jint bytes, jint one_in) {
  (void)jni, (void)type;
  (*sampler_jvmti)->SetHeapSamplingInterval(sampler_jvmti, bytes);
  current_interval = bytes;
  small_one_in = one_in;
}

JNIEXPORT void SAMPLER(thinBursts)(JNIEnv *jni, jclass type, jint samples) {
  (void)jni, (void)type;
  least_charge = BACKLOG_BYTES / (size_t)samples;
}

JNIEXPORT void SAMPLER(release)(JNIEnv *jni, jclass type) {
  (void)type;
  jvmtiCapabilities held = {.can_generate_sampled_object_alloc_events = 1};
  (*sampler_jvmti)->SetHeapSamplingInterval(sampler_jvmti, JVM_DEFAULT_INTERVAL);
  (*sampler_jvmti)->RelinquishCapabilities(sampler_jvmti, &held);
  discard_allocations(jni);
}

JNIEXPORT void SAMPLER(ignore)(JNIEnv *jni, jclass type, jthread thread) {
  (void)jni, (void)type;
  (*sampler_jvmti)->SetThreadLocalStorage(sampler_jvmti, thread, &sampler_jvmti);
}

JNIEXPORT void SAMPLER(thinLarge)(JNIEnv *jni, jclass type, jlong size, jlong one_in) {
  (void)jni, (void)type;
  large_size = size;
  large_one_in = one_in;
}

JNIEXPORT void SAMPLER(referOnlyToByteArrays)(JNIEnv *jni, jclass type, jlong largest) {
  (void)jni, (void)type;
  largest_referenced = largest;
}

JNIEXPORT jlong SAMPLER(takeLargeBytes)(JNIEnv *jni, jclass type) {
  (void)jni, (void)type;
  return atomic_exchange(&large_bytes, 0);
}

JNIEXPORT jboolean SAMPLER(takeWaiting)(JNIEnv *jni, jclass type) {
  (void)jni, (void)type;
  jboolean none_left = taken == NULL;
  take_waiting();
  return none_left;
}

JNIEXPORT jint SAMPLER(next)(JNIEnv *jni, jclass type, jobjectArray references, jlongArray figures,
                             jintArray frames) {
  (void)type;
  struct allocation *sample = next_taken();
  if (sample == NULL) {
    return -1;
  }
  int depth = sample->depth;
  sample->figures[PAUSES] = pauses - sample->figures[PAUSES];
  (*jni)->SetObjectArrayElement(jni, references, 0, (*jni)->NewLocalRef(jni, sample->object));
  (*jni)->SetObjectArrayElement(jni, references, 1, sample->thread);
  (*jni)->SetLongArrayRegion(jni, figures, 0, FIGURES, sample->figures);
  (*jni)->SetIntArrayRegion(jni, frames, 0, depth, (const jint *)sample->frames);
  free_allocation(jni, sample);
  return depth;
}

JNIEXPORT jlong SAMPLER(threadCpuNanos)(JNIEnv *jni, jclass type) {
  (void)jni, (void)type;
  return clock_nanos(CLOCK_THREAD_CPUTIME_ID);
}

JNIEXPORT jlong SAMPLER(processCpuNanos)(JNIEnv *jni, jclass type) {
  (void)jni, (void)type;
  return clock_nanos(CLOCK_PROCESS_CPUTIME_ID);
}
