/* The native methods of LibraryHooks. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <fcntl.h>
#include <jvmti.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "blocks.h"
#include "callers.h"
#include "interpose.h"
#include "java_stack.h"
#include "stack_request.h"

#define METHOD(type, name) JNIEXPORT type JNICALL Java_dev_linger_agent_offheap_LibraryHooks_##name
#define UNUSED __attribute__((unused))

static jvmtiEnv *binding_events;

/* A library's first native method is bound before it runs, which is the moment to hook it. */
static void JNICALL on_bind(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni, UNUSED jthread thread,
                            UNUSED jmethodID method, UNUSED void *address,
                            UNUSED void **new_address) {
  interpose_scan(true);
}

static void drop_all(void) {
  for (int slot = 0; slot < BLOCK_SLOTS; slot++) {
    blocks_drop(slot, blocks_serial(slot));
  }
}

static bool set_up(JNIEnv *jni) {
  JavaVM *vm = NULL;
  jvmtiEnv *jvmti = NULL;
  if ((*jni)->GetJavaVM(jni, &vm) != JNI_OK ||
      (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) != JNI_OK) {
    return false;
  }
  jvmtiCapabilities needed = {.can_generate_native_method_bind_events = 1};
  jvmtiEventCallbacks callbacks = {.NativeMethodBind = on_bind};
  if ((*jvmti)->AddCapabilities(jvmti, &needed) != JVMTI_ERROR_NONE ||
      (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE) {
    (*jvmti)->DisposeEnvironment(jvmti);
    return false;
  }
  interpose_open();
  binding_events = jvmti;
  return true;
}

static void watch_binding(jvmtiEventMode mode) {
  (*binding_events)
      ->SetEventNotificationMode(binding_events, mode, JVMTI_EVENT_NATIVE_METHOD_BIND, NULL);
}

METHOD(jboolean, start)(JNIEnv *jni, UNUSED jclass type) {
  if (binding_events == NULL && !set_up(jni)) {
    return JNI_FALSE;
  }
  drop_all();
  interpose_want(true);
  watch_binding(JVMTI_ENABLE);
  return JNI_TRUE;
}

METHOD(void, unhook)(UNUSED JNIEnv *jni, UNUSED jclass type) {
  watch_binding(JVMTI_DISABLE);
  for (int resource = 0; resource < RESOURCES; resource++) {
    atomic_store(&hooks_pickers[resource].interval, 0);
  }
  interpose_want(false);
  interpose_scan(false);
  drop_all();
}

METHOD(jlong, hookLibraries)(UNUSED JNIEnv *jni, UNUSED jobject self, jboolean all) {
  interpose_scan(!all);
  interpose_await();
  return (jlong)modules_version();
}

static jbyteArray bytes_of(JNIEnv *jni, const char *text) {
  jsize length = (jsize)strlen(text);
  jbyteArray bytes = (*jni)->NewByteArray(jni, length);
  if (bytes != NULL) {
    (*jni)->SetByteArrayRegion(jni, bytes, 0, length, (const jbyte *)text);
  }
  return bytes;
}

METHOD(jbyteArray, unhooked)(JNIEnv *jni, UNUSED jclass type, jint resource) {
  const char *library = interpose_unhooked((enum resource)resource);
  return bytes_of(jni, library == NULL ? "" : library);
}

METHOD(jbyteArray, nameOf)(JNIEnv *jni, UNUSED jclass type, jlong caller) {
  char text[1024];
  callers_describe((uintptr_t)caller, text, sizeof text);
  return bytes_of(jni, text);
}

METHOD(jbyteArray, releaserName)(JNIEnv *jni, UNUSED jclass type, jint slot) {
  char name[BLOCK_NAME + 1] = "";
  memcpy(name, blocks_releaser(slot), BLOCK_NAME);
  return bytes_of(jni, name);
}

METHOD(jlong, packedRate)(UNUSED JNIEnv *jni, UNUSED jclass type, jint resource) {
  struct picker *picker = &hooks_pickers[resource];
  return (jlong)((uint64_t)atomic_load(&picker->interval) << 32 |
                 (uint32_t)atomic_load(&picker->credit));
}

METHOD(void, setRate)
(UNUSED JNIEnv *jni, UNUSED jclass type, jint resource, jint interval, jint credit) {
  picker_steer(&hooks_pickers[resource], (uint32_t)interval, credit);
}

METHOD(void, serials)(JNIEnv *jni, UNUSED jobject self, jintArray out) {
  jint serials[BLOCK_SLOTS];
  for (int slot = 0; slot < BLOCK_SLOTS; slot++) {
    serials[slot] = (jint)blocks_serial(slot);
  }
  (*jni)->SetIntArrayRegion(jni, out, 0, BLOCK_SLOTS, serials);
}

METHOD(jboolean, copy)
(JNIEnv *jni, UNUSED jclass type, jint slot, jint serial, jlongArray numbers, jintArray frames,
 jbyteArray thread) {
  struct block block;
  if (!blocks_read(slot, (uint32_t)serial, &block)) {
    return JNI_FALSE;
  }
  uint32_t ids[JAVA_STACK_FRAMES];
  int depth = java_stack_of((struct block_id){slot, (uint32_t)serial}, ids);
  const jlong values[] = {block.kind,       (jlong)block.address, (jlong)block.size, (jlong)block.weight,
                          block.born_nanos, block.origin != 0, depth};
  (*jni)->SetLongArrayRegion(jni, numbers, 0, sizeof values / sizeof *values, values);
  (*jni)->SetIntArrayRegion(jni, frames, 0, depth, (const jint *)ids);
  (*jni)->SetByteArrayRegion(jni, thread, 0, sizeof block.thread, (const jbyte *)block.thread);
  return JNI_TRUE;
}

METHOD(jlong, caller)(UNUSED JNIEnv *jni, UNUSED jobject self, jint slot, jint serial) {
  struct block block;
  return blocks_read(slot, (uint32_t)serial, &block)
             ? (jlong)callers_find(block.caller, block.stack_words, BLOCK_STACK_WORDS)
             : 0;
}

METHOD(void, wantStackLike)(UNUSED JNIEnv *jni, UNUSED jobject self, jint slot, jint serial) {
  struct block block;
  if (blocks_read(slot, (uint32_t)serial, &block)) {
    stack_request_want(block.origin);
  }
}

METHOD(void, drop)(UNUSED JNIEnv *jni, UNUSED jobject self, jint slot, jint serial) {
  blocks_drop(slot, (uint32_t)serial);
}

METHOD(void, forget)(UNUSED JNIEnv *jni, UNUSED jobject self, jlong address, jlong size) {
  /* Any other number could be the key of a descriptor. */
  if (address != 0 && address % 4 == 0) {
    blocks_forget((uintptr_t)address);
  }
  blocks_unmap((uintptr_t)address, (uintptr_t)address + (uintptr_t)size);
}

METHOD(jlong, resident)(UNUSED JNIEnv *jni, UNUSED jobject self, jlong address, jlong size) {
  unsigned char pages[4096];
  jlong page = sysconf(_SC_PAGESIZE);
  jlong most = page * (jlong)sizeof pages;
  jlong resident = 0;
  for (jlong done = 0; done < size; done += most) {
    jlong length = size - done < most ? size - done : most;
    if (mincore((void *)(uintptr_t)(address + done), (size_t)length, pages) == 0) {
      for (jlong i = 0; i < length / page; i++) {
        resident += (pages[i] & 1) * page;
      }
    }
  }
  return resident;
}

METHOD(jboolean, isOpen)(UNUSED JNIEnv *jni, UNUSED jobject self, jint descriptor) {
  return fcntl(descriptor, F_GETFD) != -1;
}

METHOD(jboolean, mallocIsGlibcs)(UNUSED JNIEnv *jni, UNUSED jclass type) {
  return modules_same(dlsym(RTLD_DEFAULT, "malloc"), dlsym(RTLD_DEFAULT, "gnu_get_libc_version"));
}
