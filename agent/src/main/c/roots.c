/*
 * The roots that only the JVM knows: local variables and JNI references. FollowReferences reports
 * them at a safepoint, where the callback tags each with its place and follows none. The tags are
 * turned into references afterwards. That compares each object with each tag, so places are few.
 */
#include <jni.h>
#include <jvmti.h>
#include <stdlib.h>
#include <string.h>

/* As in JvmRoots.java. */
enum { IGNORED = -1, UNLISTED = -2, JNI_GLOBAL = -3 };
enum { LOCALS, GLOBALS };
enum { PLACE_OF_GLOBALS, PLACE_OF_OVERFLOW, FIXED_PLACES };

/* A root's tag is its place plus one. The other tags are negative. */
enum { THREAD_LIST_TAG = -1, FIRST_GROUP_TAG = -3 };

struct place {
  jint group;
  jmethodID method;
};

struct portion {
  int of_virtual_threads;
  jlong passed[2];
  jlong seen[2];
  jint count;
  jint capacity;
  struct place *places;
  jint place_count;
  jint place_capacity;
};

static jint place_of(struct portion *portion, jint group, jmethodID method) {
  for (jint i = portion->place_count - 1; i >= FIXED_PLACES; i--) {
    if (portion->places[i].method == method && portion->places[i].group == group) {
      return i;
    }
  }
  if (portion->place_count == portion->place_capacity) {
    return PLACE_OF_OVERFLOW;
  }
  portion->places[portion->place_count] = (struct place){group, method};
  return portion->place_count++;
}

/* A stack is reported from its top, so the outermost method that holds an object is kept. */
static jint tag_root(struct portion *portion, int sort, jint group, jmethodID method, jlong *tag) {
  if (portion->seen[sort]++ < portion->passed[sort]) {
    return 0;
  }
  portion->passed[sort]++;
  if (*tag == 0 || (*tag > 0 && sort == LOCALS)) {
    portion->count += *tag == 0;
    *tag = 1 + (sort == GLOBALS ? PLACE_OF_GLOBALS : place_of(portion, group, method));
  }
  return portion->count == portion->capacity ? JVMTI_VISIT_ABORT : 0;
}

static jint tag_local(struct portion *portion, jlong thread_tag, jmethodID method, jlong *tag) {
  jint group = thread_tag >= 0 ? UNLISTED : (jint)(FIRST_GROUP_TAG - thread_tag);
  if (group == IGNORED || (group == UNLISTED && portion->of_virtual_threads)) {
    return 0;
  }
  return tag_root(portion, LOCALS, group, method, tag);
}

/* The stack of a parked virtual thread is reported only once a path from a root has led to it. */
static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                                 jlong class_tag, jlong referrer_class_tag, jlong size, jlong *tag,
                                 // cppcheck-suppress constParameterCallback
                                 jlong *referrer_tag, jint length, void *data) {
  (void)class_tag, (void)referrer_class_tag, (void)size, (void)referrer_tag, (void)length;
  struct portion *portion = data;
  switch (kind) {
  case JVMTI_HEAP_REFERENCE_STACK_LOCAL:
    return tag_local(portion, info->stack_local.thread_tag, info->stack_local.method, tag);
  case JVMTI_HEAP_REFERENCE_JNI_LOCAL:
    return tag_local(portion, info->jni_local.thread_tag, info->jni_local.method, tag);
  case JVMTI_HEAP_REFERENCE_JNI_GLOBAL:
    if (portion->of_virtual_threads) {
      return *tag == THREAD_LIST_TAG ? JVMTI_VISIT_OBJECTS : 0;
    }
    return tag_root(portion, GLOBALS, JNI_GLOBAL, NULL, tag);
  case JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT:
    return JVMTI_VISIT_OBJECTS;
  case JVMTI_HEAP_REFERENCE_SYSTEM_CLASS:
    /* Classes come last. JDK 17 goes over the whole heap unless the call is aborted here. */
    return portion->of_virtual_threads ? 0 : JVMTI_VISIT_ABORT;
  default:
    return 0;
  }
}

static int follow(JNIEnv *env, jvmtiEnv *jvmti, jobjectArray threads, jintArray groups,
                  struct portion *portion) {
  jvmtiCapabilities capabilities = {.can_tag_objects = 1};
  if ((*jvmti)->AddCapabilities(jvmti, &capabilities) != JVMTI_ERROR_NONE) {
    return 0;
  }
  for (jsize i = (*env)->GetArrayLength(env, threads) - 1; i >= 0; i--) {
    jint group = 0;
    (*env)->GetIntArrayRegion(env, groups, i, 1, &group);
    jobject thread = (*env)->GetObjectArrayElement(env, threads, i);
    (*jvmti)->SetTag(jvmti, thread, FIRST_GROUP_TAG - (jlong)group);
    (*env)->DeleteLocalRef(env, thread);
  }
  (*jvmti)->SetTag(jvmti, threads, THREAD_LIST_TAG);
  jobject list = (*env)->NewGlobalRef(env, threads);
  jvmtiHeapCallbacks callbacks = {.heap_reference_callback = on_reference};
  jvmtiError error = (*jvmti)->FollowReferences(jvmti, 0, NULL, NULL, &callbacks, portion);
  (*env)->DeleteGlobalRef(env, list);
  return error == JVMTI_ERROR_NONE;
}

/* The signature of a method's class, and then the method's name. */
static jstring name_of(JNIEnv *env, jvmtiEnv *jvmti, jmethodID method) {
  jclass owner = NULL;
  char *signature = NULL;
  char *name = NULL;
  jstring result = NULL;
  if (method != NULL &&
      (*jvmti)->GetMethodDeclaringClass(jvmti, method, &owner) == JVMTI_ERROR_NONE &&
      (*jvmti)->GetClassSignature(jvmti, owner, &signature, NULL) == JVMTI_ERROR_NONE &&
      (*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) == JVMTI_ERROR_NONE) {
    size_t first = strlen(signature);
    size_t second = strlen(name) + 1;
    char *both = malloc(first + second);
    if (both != NULL) {
      memcpy(both, signature, first);
      memcpy(both + first, name, second);
      result = (*env)->NewStringUTF(env, both);
      free(both);
    }
  }
  (*env)->DeleteLocalRef(env, owner);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
  return result;
}

static int store_places(JNIEnv *env, jvmtiEnv *jvmti, const struct portion *portion,
                        jintArray groups, jobjectArray methods) {
  for (jint i = 0; i < portion->place_count; i++) {
    jstring name = name_of(env, jvmti, portion->places[i].method);
    if ((*env)->ExceptionCheck(env)) {
      return 0;
    }
    (*env)->SetIntArrayRegion(env, groups, i, 1, &portion->places[i].group);
    (*env)->SetObjectArrayElement(env, methods, i, name);
    (*env)->DeleteLocalRef(env, name);
  }
  return 1;
}

/* A root that has died since the safepoint leaves a null at the end. */
static int store_values(JNIEnv *env, jvmtiEnv *jvmti, const struct portion *portion,
                        jobjectArray values, jintArray places) {
  jlong *wanted = calloc((unsigned)portion->place_count, sizeof *wanted);
  if (wanted == NULL) {
    return 0;
  }
  for (jint i = 0; i < portion->place_count; i++) {
    wanted[i] = i + 1;
  }
  jint count = 0;
  jobject *objects = NULL;
  jlong *tags = NULL;
  int done = (*env)->EnsureLocalCapacity(env, portion->count + 16) == JNI_OK &&
             (*jvmti)->GetObjectsWithTags(jvmti, portion->place_count, wanted, &count, &objects,
                                          &tags) == JVMTI_ERROR_NONE;
  for (jint i = 0; done && i < portion->count; i++) {
    jint place = i < count ? (jint)tags[i] - 1 : 0;
    (*env)->SetIntArrayRegion(env, places, i, 1, &place);
    (*env)->SetObjectArrayElement(env, values, i, i < count ? objects[i] : NULL);
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char *)objects);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)tags);
  free(wanted);
  return done;
}

JNIEXPORT jint JNICALL Java_dev_linger_agent_chains_JvmRoots_take(
    JNIEnv *env, jclass caller, jobjectArray threads, jintArray groups, jboolean of_virtual_threads,
    jlongArray passed, jobjectArray values, jintArray places, jintArray place_groups,
    jobjectArray place_methods) {
  (void)caller;
  struct portion portion = {.of_virtual_threads = of_virtual_threads,
                            .capacity = (*env)->GetArrayLength(env, values),
                            .place_count = FIXED_PLACES,
                            .place_capacity = (*env)->GetArrayLength(env, place_groups)};
  portion.places = calloc((size_t)portion.place_capacity, sizeof *portion.places);
  /* An environment of its own for each call, because its tags go with it. */
  JavaVM *vm = NULL;
  jvmtiEnv *jvmti = NULL;
  if (portion.places == NULL || (*env)->GetJavaVM(env, &vm) != JNI_OK ||
      (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
    free(portion.places);
    return -1;
  }
  portion.places[PLACE_OF_GLOBALS].group = JNI_GLOBAL;
  portion.places[PLACE_OF_OVERFLOW].group = UNLISTED;
  (*env)->GetLongArrayRegion(env, passed, 0, 2, portion.passed);
  int done = follow(env, jvmti, threads, groups, &portion) &&
             store_places(env, jvmti, &portion, place_groups, place_methods) &&
             store_values(env, jvmti, &portion, values, places);
  if (done) {
    (*env)->SetLongArrayRegion(env, passed, 0, 2, portion.passed);
  }
  (*jvmti)->DisposeEnvironment(jvmti);
  free(portion.places);
  return done ? portion.count : -1;
}
