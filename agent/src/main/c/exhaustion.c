/* Keeps the JVM's latest report that it has run out of memory, without using the Java heap. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "frames.h"

#define WATCH(name) JNICALL Java_dev_linger_agent_source_OutOfMemoryWatch_##name
#define DEEPEST_STACK 64

static pthread_mutex_t report_lock = PTHREAD_MUTEX_INITIALIZER;
static jclass own_threads;
static _Atomic jlong reports;
static char resource[128];
static uint32_t stack[DEEPEST_STACK];
static int depth;

static void JNICALL on_exhaustion(jvmtiEnv *jvmti, JNIEnv *jni, jint flags, const void *reserved,
                                  const char *description) {
  (void)flags, (void)reserved;
  jthread thread = NULL;
  if ((*jvmti)->GetCurrentThread(jvmti, &thread) != JVMTI_ERROR_NONE ||
      (*jni)->IsInstanceOf(jni, thread, own_threads)) {
    return;
  }
  uint32_t frames[DEEPEST_STACK];
  int count = capture_frames(jvmti, jni, thread, frames, DEEPEST_STACK);
  pthread_mutex_lock(&report_lock);
  snprintf(resource, sizeof resource, "%s", description == NULL ? "" : description);
  memcpy(stack, frames, (size_t)count * sizeof *frames);
  depth = count;
  reports++;
  pthread_mutex_unlock(&report_lock);
}

/* One thread at a time calls this. Reports from threads of the given class are ignored. */
JNIEXPORT jint WATCH(listen)(JNIEnv *jni, jclass type, jclass ignored, jboolean on) {
  (void)type;
  static jvmtiEnv *jvmti;
  JavaVM *vm;
  if (jvmti == NULL && ((*jni)->GetJavaVM(jni, &vm) != JNI_OK ||
                        (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) != JNI_OK)) {
    return JVMTI_ERROR_INVALID_ENVIRONMENT;
  }
  own_threads = own_threads == NULL ? (*jni)->NewGlobalRef(jni, ignored) : own_threads;
  jvmtiCapabilities wanted = {.can_generate_resource_exhaustion_heap_events = 1,
                              .can_generate_resource_exhaustion_threads_events = 1,
                              .can_get_line_numbers = 1};
  jvmtiEventCallbacks callbacks = {.ResourceExhausted = on_exhaustion};
  jvmtiError error =
      own_threads == NULL ? JVMTI_ERROR_OUT_OF_MEMORY : (*jvmti)->AddCapabilities(jvmti, &wanted);
  if (error == JVMTI_ERROR_NONE) {
    error = (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  }
  return error != JVMTI_ERROR_NONE
             ? error
             : (*jvmti)->SetEventNotificationMode(jvmti, on ? JVMTI_ENABLE : JVMTI_DISABLE,
                                                  JVMTI_EVENT_RESOURCE_EXHAUSTED, NULL);
}

JNIEXPORT jlong WATCH(reports)(JNIEnv *jni, jclass type) {
  (void)jni, (void)type;
  return reports;
}

/* Writes the depth and then the frames. No JNI function is called under the lock: it may block. */
JNIEXPORT jstring WATCH(latestReport)(JNIEnv *jni, jclass type, jintArray frames) {
  (void)type;
  char words[sizeof resource];
  jint copy[1 + DEEPEST_STACK];
  pthread_mutex_lock(&report_lock);
  memcpy(words, resource, sizeof words);
  copy[0] = depth;
  memcpy(copy + 1, stack, sizeof stack);
  pthread_mutex_unlock(&report_lock);
  (*jni)->SetIntArrayRegion(jni, frames, 0, 1 + DEEPEST_STACK, copy);
  return (*jni)->NewStringUTF(jni, words);
}
