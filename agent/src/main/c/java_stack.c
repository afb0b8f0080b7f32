/* The native methods of StackTaker, which one thread at a time calls. */
#include "java_stack.h"

#include <pthread.h>
#include <string.h>

#include "frames.h"
#include "stack_request.h"
#include "vm_structs.h"

#define METHOD(type, name) JNIEXPORT type JNICALL Java_dev_linger_agent_offheap_StackTaker_##name
#define UNUSED __attribute__((unused))

struct stack {
  uint32_t serial;
  int depth;
  uint32_t frames[JAVA_STACK_FRAMES];
};

static jvmtiEnv *tool;
static struct stack_request request;

/* Only Linger's own threads take this lock, and never across a call into the JVM. */
static pthread_mutex_t stacks_lock = PTHREAD_MUTEX_INITIALIZER;
static struct stack stacks[BLOCK_SLOTS];

/* The JVM holds up its exit by 300 ms for a thread that waits in native code. */
static void JNICALL on_death(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni) { stack_request_close(); }

static bool set_up(JNIEnv *jni) {
  JavaVM *vm = NULL;
  jvmtiEnv *jvmti = NULL;
  jvmtiCapabilities needed = {.can_get_line_numbers = 1};
  jvmtiEventCallbacks callbacks = {.VMDeath = on_death};
  if ((*jni)->GetJavaVM(jni, &vm) == JNI_OK &&
      (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) == JNI_OK &&
      (*jvmti)->AddCapabilities(jvmti, &needed) == JVMTI_ERROR_NONE &&
      (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
      (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL) ==
          JVMTI_ERROR_NONE) {
    tool = jvmti;
  }
  return tool != NULL;
}

METHOD(jboolean, open)(JNIEnv *jni, UNUSED jclass type, jlong java_thread) {
  size_t state_offset = vm_thread_state_offset(jni);
  return state_offset != 0 && (tool != NULL || set_up(jni)) &&
         stack_request_open((uintptr_t)java_thread, state_offset);
}

METHOD(void, endRequests)(UNUSED JNIEnv *jni, UNUSED jclass type) { stack_request_close(); }

METHOD(jlong, awaitRequest)(UNUSED JNIEnv *jni, UNUSED jclass type) {
  return stack_request_await(&request) ? (jlong)request.java_thread : 0;
}

/* The frames are named after the thread has gone on, since new ones can take a while. */
METHOD(void, answer)(JNIEnv *jni, UNUSED jclass type, jthread thread) {
  jvmtiFrameInfo frames[JAVA_STACK_FRAMES];
  struct stack stack = {.serial = request.block.serial};
  bool taken = thread != NULL && (*tool)->GetStackTrace(tool, thread, 0, JAVA_STACK_FRAMES, frames,
                                                        &stack.depth) == JVMTI_ERROR_NONE;
  if (stack_request_end(&request) && taken) {
    number_frames(tool, jni, frames, stack.frames, stack.depth);
    pthread_mutex_lock(&stacks_lock);
    stacks[request.block.slot] = stack;
    pthread_mutex_unlock(&stacks_lock);
  }
}

int java_stack_of(struct block_id block, uint32_t frames[JAVA_STACK_FRAMES]) {
  pthread_mutex_lock(&stacks_lock);
  const struct stack *stack = &stacks[block.slot];
  int depth = stack->serial == block.serial ? stack->depth : 0;
  memcpy(frames, stack->frames, (size_t)depth * sizeof *frames);
  pthread_mutex_unlock(&stacks_lock);
  return depth;
}
