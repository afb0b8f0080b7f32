/*
 * The roots that only the JVM knows: local variables and JNI references. FollowReferences reports
 * them in one pause, which ends when its time is up. The callback tags each root with its place and
 * follows none. Afterwards the tags are turned into weak references.
 */
#include <jvmti.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "clock.h"
#include "vm_structs.h"

#define METHOD(type, name) JNIEXPORT type JNICALL Java_dev_linger_agent_chains_roots_RootList_##name
#define UNUSED __attribute__((unused))

/* As in RootList.java. */
enum { IGNORED = -1, UNLISTED = -2, JNI_GLOBAL = -3, VIRTUAL = -4 };
enum { MOST_PLACES = 2048, PLACE_OF_GLOBALS = 0, PLACE_OF_OVERFLOW, FIXED_PLACES };

/* A root's tag is its place plus one. The other tags are negative. */
enum { VIRTUAL_THREADS_TAG = -1, FIRST_GROUP_TAG = -3 };

/* The JVM compares each tagged object with each tag that is asked for, and no pause can begin. */
enum { TAGS_AT_ONCE = 64 };

enum { REFERENCES_PER_CLOCK_READING = 32, MOST_LOCAL_REFERENCES = 1 << 16 };

/* A method in a group of threads, and how many of those have been seen in it. */
struct place {
  jint group;
  jmethodID method;
  jint threads;
  jlong last_thread;
};

struct root {
  jweak object;
  jint place;
};

struct list {
  volatile bool *escape_analysis;
  int64_t nanos;
  int64_t deadline;
  unsigned references;
  bool has_virtual_threads;
  bool in_virtual_threads;
  bool cut;
  jint tagged;
  jint count;
  struct root *roots;
  jint place_count;
  struct place places[MOST_PLACES];
};

static bool is_on(JNIEnv *jni, const char *option) {
  const volatile bool *flag = vm_flag(jni, option);
  return flag != NULL && *flag;
}

/*
 * Before it walks the roots, HotSpot deoptimises every frame that has an object removed by escape
 * analysis. That takes a safepoint for each, with all threads suspended throughout, and no
 * interface bounds it or leaves it out. It is decided by the option DoEscapeAnalysis as the call
 * begins, so the option is off from then until the first callback. Removed objects are then not
 * reported. Meanwhile a compilation that begins does without the analysis, and a deoptimisation
 * restores objects and locks all the same, because the two other options here ask for that too.
 */
static bool keep_frames_compiled(JNIEnv *jni, struct list *list) {
  if (vm_thread_state_offset(jni) == 0 || is_on(jni, "UseJVMCICompiler")) {
    return false;
  }
  if (is_on(jni, "DoEscapeAnalysis")) {
    if (!is_on(jni, "EliminateAutoBox") || !is_on(jni, "EliminateNestedLocks")) {
      return false;
    }
    list->escape_analysis = vm_flag(jni, "DoEscapeAnalysis");
    *list->escape_analysis = false;
  }
  return true;
}

static void restore_escape_analysis(struct list *list) {
  if (list->escape_analysis != NULL) {
    *list->escape_analysis = true;
    list->escape_analysis = NULL;
  }
}

static bool has_time(struct list *list) {
  if (list->references == 0) {
    restore_escape_analysis(list);
    list->deadline = clock_nanos(CLOCK_MONOTONIC) + list->nanos;
  }
  list->cut |= ++list->references % REFERENCES_PER_CLOCK_READING == 0 &&
               clock_nanos(CLOCK_MONOTONIC) > list->deadline;
  return !list->cut;
}

static jint place_of(struct list *list, jint group, jmethodID method) {
  for (jint i = list->place_count - 1; i >= FIXED_PLACES; i--) {
    if (list->places[i].method == method && list->places[i].group == group) {
      return i;
    }
  }
  if (list->place_count == MOST_PLACES) {
    return PLACE_OF_OVERFLOW;
  }
  list->places[list->place_count] = (struct place){.group = group, .method = method};
  return list->place_count++;
}

/* A stack is reported from its top, so the outermost method that holds an object is kept. */
static void tag_local(struct list *list, jlong thread_tag, jlong thread, jmethodID method,
                      jlong *tag) {
  jint group = list->in_virtual_threads ? VIRTUAL
               : thread_tag >= 0        ? UNLISTED
                                        : (jint)(FIRST_GROUP_TAG - thread_tag);
  if (group != IGNORED && (*tag == 0 || (*tag > 0 && group != VIRTUAL) ||
                           (*tag > 0 && list->places[*tag - 1].group == VIRTUAL))) {
    list->tagged += *tag == 0;
    *tag = 1 + place_of(list, group, method);
    struct place *place = &list->places[*tag - 1];
    place->threads += place->last_thread != thread;
    place->last_thread = thread;
  }
}

/* The stack of a parked virtual thread is reported only once a path from a root has led to it. */
static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                                 UNUSED jlong class_tag, UNUSED jlong referrer_class_tag,
                                 UNUSED jlong size, jlong *tag,
                                 // cppcheck-suppress constParameterCallback
                                 UNUSED jlong *referrer_tag, UNUSED jint length, void *data) {
  struct list *list = data;
  if (!has_time(list)) {
    return JVMTI_VISIT_ABORT;
  }
  switch (kind) {
  case JVMTI_HEAP_REFERENCE_STACK_LOCAL:
    tag_local(list, info->stack_local.thread_tag, info->stack_local.thread_id,
                info->stack_local.method, tag);
    return 0;
  case JVMTI_HEAP_REFERENCE_JNI_LOCAL:
    tag_local(list, info->jni_local.thread_tag, info->jni_local.thread_id, info->jni_local.method,
                tag);
    return 0;
  case JVMTI_HEAP_REFERENCE_JNI_GLOBAL:
    if (*tag == 0) {
      list->tagged++;
      *tag = 1 + PLACE_OF_GLOBALS;
    }
    return *tag == VIRTUAL_THREADS_TAG && list->has_virtual_threads ? JVMTI_VISIT_OBJECTS : 0;
  case JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT:
    list->in_virtual_threads = true;
    return JVMTI_VISIT_OBJECTS;
  case JVMTI_HEAP_REFERENCE_SYSTEM_CLASS:
    /* Classes come last. JDK 17 goes over the whole heap unless the call is aborted here. */
    return list->has_virtual_threads ? 0 : JVMTI_VISIT_ABORT;
  default:
    return 0;
  }
}

static bool follow(JNIEnv *jni, jvmtiEnv *jvmti, jobjectArray threads, jintArray groups,
                   jobjectArray virtual_threads, struct list *list) {
  jvmtiCapabilities capabilities = {.can_tag_objects = 1};
  if ((*jvmti)->AddCapabilities(jvmti, &capabilities) != JVMTI_ERROR_NONE) {
    return false;
  }
  for (jsize i = (*jni)->GetArrayLength(jni, threads) - 1; i >= 0; i--) {
    jint group = 0;
    (*jni)->GetIntArrayRegion(jni, groups, i, 1, &group);
    jobject thread = (*jni)->GetObjectArrayElement(jni, threads, i);
    (*jvmti)->SetTag(jvmti, thread, FIRST_GROUP_TAG - (jlong)group);
    (*jni)->DeleteLocalRef(jni, thread);
  }
  list->has_virtual_threads = (*jni)->GetArrayLength(jni, virtual_threads) > 0;
  (*jvmti)->SetTag(jvmti, virtual_threads, VIRTUAL_THREADS_TAG);
  jobject way_to_them = (*jni)->NewGlobalRef(jni, virtual_threads);
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
  bool done = keep_frames_compiled(jni, list) &&
              (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL, &callbacks, list) == JVMTI_ERROR_NONE;
  restore_escape_analysis(list);
  (*jni)->DeleteGlobalRef(jni, way_to_them);
  return done;
}

static bool keep_tagged(JNIEnv *jni, jvmtiEnv *jvmti, jint first_place, struct list *list) {
  jlong wanted[TAGS_AT_ONCE];
  for (jint i = 0; i < TAGS_AT_ONCE; i++) {
    wanted[i] = 1 + first_place + i;
  }
  jint count = 0;
  jobject *objects = NULL;
  jlong *tags = NULL;
  if ((*jni)->PushLocalFrame(jni, list->tagged < MOST_LOCAL_REFERENCES ? list->tagged
                                                                       : MOST_LOCAL_REFERENCES) != JNI_OK) {
    return false;
  }
  bool done = (*jvmti)->GetObjectsWithTags(jvmti, TAGS_AT_ONCE, wanted, &count, &objects, &tags) ==
              JVMTI_ERROR_NONE;
  for (jint i = 0; done && i < count && list->count < list->tagged; i++) {
    list->roots[list->count++] =
        (struct root){(*jni)->NewWeakGlobalRef(jni, objects[i]), (jint)tags[i] - 1};
  }
  (*jni)->PopLocalFrame(jni, NULL);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)objects);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)tags);
  return done;
}

/* The signature of a method's class, and then the method's name. */
static jstring name_of(JNIEnv *jni, jvmtiEnv *jvmti, jmethodID method) {
  jclass owner = NULL;
  char *signature = NULL;
  char *name = NULL;
  char both[1024];
  bool named = method != NULL &&
               (*jvmti)->GetMethodDeclaringClass(jvmti, method, &owner) == JVMTI_ERROR_NONE &&
               (*jvmti)->GetClassSignature(jvmti, owner, &signature, NULL) == JVMTI_ERROR_NONE &&
               (*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) == JVMTI_ERROR_NONE &&
               snprintf(both, sizeof both, "%s%s", signature, name) < (int)sizeof both;
  (*jni)->DeleteLocalRef(jni, owner);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
  return named ? (*jni)->NewStringUTF(jni, both) : NULL;
}

static bool store_places(JNIEnv *jni, jvmtiEnv *jvmti, const struct list *list, jintArray groups,
                         jobjectArray methods) {
  for (jint i = 0; i < list->place_count; i++) {
    jstring name = name_of(jni, jvmti, list->places[i].method);
    if ((*jni)->ExceptionCheck(jni)) {
      return false;
    }
    (*jni)->SetIntArrayRegion(jni, groups, i, 1, &list->places[i].group);
    (*jni)->SetObjectArrayElement(jni, methods, i, name);
    (*jni)->DeleteLocalRef(jni, name);
  }
  return true;
}

static struct list *list_at(jlong address) { return (struct list *)(uintptr_t)address; }

METHOD(void, free)(JNIEnv *jni, UNUSED jclass type, jlong address) {
  struct list *list = list_at(address);
  for (jint i = 0; i < list->count; i++) {
    (*jni)->DeleteWeakGlobalRef(jni, list->roots[i].object);
  }
  free(list->roots);
  free(list);
}

METHOD(jlong, take)
(JNIEnv *jni, jclass type, jobjectArray threads, jintArray groups, jobjectArray virtual_threads,
 jlong nanos, jintArray place_groups, jobjectArray place_methods) {
  struct list *list = calloc(1, sizeof *list);
  /* An environment of its own for each call, because its tags go with it. */
  JavaVM *vm = NULL;
  jvmtiEnv *jvmti = NULL;
  if (list == NULL || (*jni)->GetJavaVM(jni, &vm) != JNI_OK ||
      (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
    free(list);
    return 0;
  }
  list->nanos = nanos;
  list->places[PLACE_OF_GLOBALS].group = JNI_GLOBAL;
  list->places[PLACE_OF_OVERFLOW].group = UNLISTED;
  list->place_count = FIXED_PLACES;
  bool done = follow(jni, jvmti, threads, groups, virtual_threads, list) &&
              store_places(jni, jvmti, list, place_groups, place_methods) &&
              (list->roots = calloc((size_t)list->tagged + 1, sizeof *list->roots)) != NULL;
  for (jint place = 0; done && place < list->place_count; place += TAGS_AT_ONCE) {
    done = keep_tagged(jni, jvmti, place, list);
  }
  (*jvmti)->DisposeEnvironment(jvmti);
  if (!done) {
    Java_dev_linger_agent_chains_roots_RootList_free(jni, type, (jlong)(uintptr_t)list);
    return 0;
  }
  return (jlong)(uintptr_t)list;
}

METHOD(jboolean, wasCut)(UNUSED JNIEnv *jni, UNUSED jclass type, jlong address) {
  return list_at(address)->cut;
}

METHOD(jint, threadsIn)(UNUSED JNIEnv *jni, UNUSED jclass type, jlong address, jint place) {
  return list_at(address)->places[place].threads;
}

METHOD(jint, placeOf)(UNUSED JNIEnv *jni, UNUSED jclass type, jlong address, jint index) {
  return index < list_at(address)->count ? list_at(address)->roots[index].place : -1;
}

METHOD(jobject, valueOf)(JNIEnv *jni, UNUSED jclass type, jlong address, jint index) {
  return (*jni)->NewLocalRef(jni, list_at(address)->roots[index].object);
}
