/* The state and the stack of another thread, for ThreadDump. One thread at a time calls this. */
#include "frames.h"

enum { MOST_FRAMES = 256 };

static jvmtiEnv *tool_interface(JNIEnv *jni) {
  static jvmtiEnv *tool;
  JavaVM *vm = NULL;
  jvmtiEnv *jvmti = NULL;
  jvmtiCapabilities needed = {.can_get_line_numbers = 1};
  if (tool == NULL && (*jni)->GetJavaVM(jni, &vm) == JNI_OK &&
      (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) == JNI_OK &&
      (*jvmti)->AddCapabilities(jvmti, &needed) == JVMTI_ERROR_NONE) {
    tool = jvmti;
  }
  return tool;
}

JNIEXPORT jint JNICALL Java_dev_linger_agent_chains_roots_ThreadDump_take(
    JNIEnv *jni, jclass caller, jthread thread, jintArray state_and_frames) {
  (void)caller;
  jvmtiEnv *jvmti = tool_interface(jni);
  jint most = (*jni)->GetArrayLength(jni, state_and_frames) - 1;
  jint state = 0;
  uint32_t frames[MOST_FRAMES];
  if (jvmti == NULL || most > MOST_FRAMES ||
      (*jvmti)->GetThreadState(jvmti, thread, &state) != JVMTI_ERROR_NONE) {
    return 0;
  }
  int depth = capture_frames(jvmti, jni, thread, frames, most);
  (*jni)->SetIntArrayRegion(jni, state_and_frames, 0, 1, &state);
  (*jni)->SetIntArrayRegion(jni, state_and_frames, 1, depth, (const jint *)frames);
  return depth;
}
