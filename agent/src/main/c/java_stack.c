/*
 * JVMTI may be called only by a thread that the JVM takes to be in native code. But the JVM calls
 * libraries from its own code too, and a critical downcall never leaves the Java state. No
 * interface tells these apart, so the thread's state is read where HotSpot's table for debuggers
 * says that it is.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "java_stack.h"

#include <dlfcn.h>
#include <string.h>

#include "frames.h"
#include "modules.h"

enum { THREAD_IN_NATIVE = 4, LARGEST_THREAD = 1 << 14 };

static JavaVM *vm;
static jvmtiEnv *tool;
static intptr_t state_from_env;

static bool read_symbol(void *jvm, const char *name, uint64_t *value) {
  const void *address = dlsym(jvm, name);
  if (address != NULL) {
    memcpy(value, address, sizeof *value);
  }
  return address != NULL;
}

static void find_state_offset(const struct module *module, void *result) {
  void *jvm = dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD);
  uint64_t entry = 0, stride = 0, type = 0, field = 0, offset = 0;
  if (jvm == NULL || !read_symbol(jvm, "gHotSpotVMStructs", &entry) ||
      !read_symbol(jvm, "gHotSpotVMStructEntryArrayStride", &stride) ||
      !read_symbol(jvm, "gHotSpotVMStructEntryTypeNameOffset", &type) ||
      !read_symbol(jvm, "gHotSpotVMStructEntryFieldNameOffset", &field) ||
      !read_symbol(jvm, "gHotSpotVMStructEntryOffsetOffset", &offset)) {
    return;
  }
  for (; entry != 0 && *(const char **)(entry + type) != NULL; entry += stride) {
    if (strcmp(*(const char **)(entry + type), "JavaThread") == 0 &&
        strcmp(*(const char **)(entry + field), "_thread_state") == 0) {
      *(uint64_t *)result = *(const uint64_t *)(entry + offset);
    }
  }
}

static bool is_in_native(const JNIEnv *jni) {
  return *(const volatile int32_t *)((intptr_t)jni + state_from_env) == THREAD_IN_NATIVE;
}

bool java_stack_open(JNIEnv *jni, jvmtiEnv *jvmti, uintptr_t java_thread) {
  uint64_t offset = 0;
  if ((*jni)->GetJavaVM(jni, &vm) != JNI_OK) {
    return false;
  }
  modules_at((uintptr_t)(*vm)->GetEnv, find_state_offset, &offset);
  /* A thread's JNIEnv is a field of the same object. */
  if (offset == 0 || offset > LARGEST_THREAD || (uintptr_t)jni - java_thread > LARGEST_THREAD) {
    return false;
  }
  tool = jvmti;
  state_from_env = (intptr_t)(java_thread + offset) - (intptr_t)jni;
  return is_in_native(jni);
}

int java_stack_capture(uint32_t *frames, int capacity) {
  JNIEnv *jni = NULL;
  if ((*vm)->GetEnv(vm, (void **)&jni, JNI_VERSION_1_8) != JNI_OK || !is_in_native(jni)) {
    return 0;
  }
  /* No JNI function may be called, as the thread may be in a critical region. */
  return capture_frames(tool, NULL, frames, capacity);
}
