/* The native methods of LibraryHooks. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "blocks.h"
#include "callers.h"
#include "interpose.h"
#include "java_stack.h"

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

static bool set_up(JNIEnv *jni, uintptr_t java_thread) {
  JavaVM *vm = NULL;
  jvmtiEnv *jvmti = NULL;
  if ((*jni)->GetJavaVM(jni, &vm) != JNI_OK ||
      (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) != JNI_OK) {
    return false;
  }
  jvmtiCapabilities needed = {.can_get_line_numbers = 1, .can_generate_native_method_bind_events = 1};
  jvmtiEventCallbacks callbacks = {.NativeMethodBind = on_bind};
  if ((*jvmti)->AddCapabilities(jvmti, &needed) != JVMTI_ERROR_NONE ||
      (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE ||
      !java_stack_open(jni, jvmti, java_thread)) {
    (*jvmti)->DisposeEnvironment(jvmti);
    return false;
  }
  interpose_open(java_stack_capture);
  binding_events = jvmti;
  return true;
}

static void watch_binding(jvmtiEventMode mode) {
  (*binding_events)
      ->SetEventNotificationMode(binding_events, mode, JVMTI_EVENT_NATIVE_METHOD_BIND, NULL);
}

METHOD(jboolean, start)(JNIEnv *jni, UNUSED jclass type, jlong java_thread) {
  if (binding_events == NULL && !set_up(jni, (uintptr_t)java_thread)) {
    return JNI_FALSE;
  }
  drop_all();
  watch_binding(JVMTI_ENABLE);
  return JNI_TRUE;
}

METHOD(void, close)(UNUSED JNIEnv *jni, UNUSED jobject self) {
  watch_binding(JVMTI_DISABLE);
  for (int resource = 0; resource < RESOURCES; resource++) {
    atomic_store(&interpose_pickers[resource].interval, 0);
  }
  drop_all();
}

METHOD(jlong, hookLibraries)(UNUSED JNIEnv *jni, UNUSED jobject self, jboolean all) {
  interpose_scan(!all);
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
  struct picker *picker = &interpose_pickers[resource];
  return (jlong)((uint64_t)atomic_load(&picker->interval) << 32 |
                 (uint32_t)atomic_load(&picker->credit));
}

METHOD(void, setRate)
(UNUSED JNIEnv *jni, UNUSED jclass type, jint resource, jint interval, jint credit) {
  picker_steer(&interpose_pickers[resource], (uint32_t)interval, credit);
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
  const jlong values[] = {block.kind,       (jlong)block.address, (jlong)block.size, (jlong)block.weight,
                          block.born_nanos, (jlong)block.caller,  block.depth};
  (*jni)->SetLongArrayRegion(jni, numbers, 0, sizeof values / sizeof *values, values);
  (*jni)->SetIntArrayRegion(jni, frames, 0, block.depth, (const jint *)block.frames);
  (*jni)->SetByteArrayRegion(jni, thread, 0, sizeof block.thread, (const jbyte *)block.thread);
  return JNI_TRUE;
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

/* glibc's struct mallinfo2, which other C libraries do not declare. */
struct glibc_figures {
  size_t unused[4];
  size_t mapped;
  size_t also_unused[2];
  size_t in_use;
  size_t kept_free;
  size_t releasable;
};

typedef int (*jemalloc_control)(const char *, void *, size_t *, void *, size_t);

static void read_jemalloc(jemalloc_control control, jlong figures[2]) {
  uint64_t epoch = 1;
  size_t in_use = 0, resident = 0, size = sizeof in_use;
  if (control("epoch", NULL, NULL, &epoch, sizeof epoch) == 0 &&
      control("stats.allocated", &in_use, &size, NULL, 0) == 0 &&
      control("stats.resident", &resident, &size, NULL, 0) == 0) {
    figures[0] = (jlong)in_use;
    figures[1] = resident > in_use ? (jlong)(resident - in_use) : 0;
  }
}

METHOD(jlongArray, allocatorBytes)(JNIEnv *jni, UNUSED jclass type) {
  jlong figures[2] = {-1, -1};
  const void *allocator = dlsym(RTLD_DEFAULT, "malloc");
  void *jemalloc = dlsym(RTLD_DEFAULT, "mallctl");
  void *glibc = dlsym(RTLD_DEFAULT, "mallinfo2");
  if (modules_same(allocator, jemalloc)) {
    read_jemalloc((jemalloc_control)(uintptr_t)jemalloc, figures);
  } else if (modules_same(allocator, glibc)) {
    struct glibc_figures info = ((struct glibc_figures(*)(void))(uintptr_t)glibc)();
    figures[0] = (jlong)(info.in_use + info.mapped);
    figures[1] = (jlong)info.kept_free;
  }
  jlongArray result = (*jni)->NewLongArray(jni, 2);
  if (result != NULL) {
    (*jni)->SetLongArrayRegion(jni, result, 0, 2, figures);
  }
  return result;
}
