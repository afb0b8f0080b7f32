/*
 * The native methods of ClassEvents. Unlike java.lang.instrument, these run no Java code and take
 * no heap for a class that is not wanted, and answer with an error code and not an exception.
 */
#include <jvmti.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define METHOD(type, name) JNIEXPORT type JNICALL Java_dev_linger_agent_instrument_ClassEvents_##name
#define UNUSED __attribute__((unused))

/* These are set before the event is enabled. An empty ending follows the last. */
static char *endings;
static jobject listener;
static jmethodID rewrite;

/* One thread at a time calls this. */
static jvmtiEnv *environment(JNIEnv *jni) {
  static jvmtiEnv *jvmti;
  JavaVM *vm;
  jvmtiCapabilities wanted = {.can_retransform_classes = 1};
  bool made = jvmti != NULL || ((*jni)->GetJavaVM(jni, &vm) == JNI_OK &&
                                (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) == JNI_OK);
  return made && (*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE ? jvmti : NULL;
}

static bool is_wanted(const char *name) {
  size_t length = strlen(name);
  for (const char *ending = endings; *ending != '\0'; ending += strlen(ending) + 1) {
    if (strlen(ending) <= length && strcmp(name + length - strlen(ending), ending) == 0) {
      return true;
    }
  }
  return false;
}

static jbyteArray ask_java(JNIEnv *jni, const char *name, jint length, const unsigned char *bytes) {
  jstring text = (*jni)->NewStringUTF(jni, name);
  jbyteArray old = text == NULL ? NULL : (*jni)->NewByteArray(jni, length);
  jbyteArray new = NULL;
  if (old != NULL) {
    (*jni)->SetByteArrayRegion(jni, old, 0, length, (const jbyte *)bytes);
    new = (*jni)->CallObjectMethod(jni, listener, rewrite, text, old);
  }
  if ((*jni)->ExceptionCheck(jni)) {
    (*jni)->ExceptionClear(jni);
    return NULL;
  }
  return new;
}

static void JNICALL on_class_file(jvmtiEnv *jvmti, JNIEnv *jni, UNUSED jclass redefined,
                                  UNUSED jobject loader, const char *name, UNUSED jobject domain,
                                  jint length, const unsigned char *bytes, jint *new_length,
                                  unsigned char **new_bytes) {
  jbyteArray new = name != NULL && is_wanted(name) ? ask_java(jni, name, length, bytes) : NULL;
  jsize size = new == NULL ? 0 : (*jni)->GetArrayLength(jni, new);
  if (size > 0 && (*jvmti)->Allocate(jvmti, size, new_bytes) == JVMTI_ERROR_NONE) {
    (*jni)->GetByteArrayRegion(jni, new, 0, size, (jbyte *)*new_bytes);
    *new_length = size;
  }
}

METHOD(jboolean, listen)(JNIEnv *jni, jobject self, jbyteArray wanted) {
  jvmtiEnv *jvmti = environment(jni);
  jsize size = (*jni)->GetArrayLength(jni, wanted);
  endings = calloc((size_t)size + 2, 1);
  listener = (*jni)->NewGlobalRef(jni, self);
  rewrite = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, self), "rewrite",
                                "(Ljava/lang/String;[B)[B");
  if (jvmti == NULL || endings == NULL || listener == NULL || rewrite == NULL) {
    return JNI_FALSE;
  }
  (*jni)->GetByteArrayRegion(jni, wanted, 0, size, (jbyte *)endings);
  jvmtiEventCallbacks callbacks = {.ClassFileLoadHook = on_class_file};
  return (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
         (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
                                            NULL) == JVMTI_ERROR_NONE;
}

METHOD(jint, retransform)(JNIEnv *jni, UNUSED jclass type, jobjectArray array) {
  jvmtiEnv *jvmti = environment(jni);
  if (jvmti == NULL) {
    return JVMTI_ERROR_INVALID_ENVIRONMENT;
  }
  jint count = (*jni)->GetArrayLength(jni, array);
  jclass *classes = malloc((size_t)count * sizeof *classes);
  if (classes == NULL || (*jni)->EnsureLocalCapacity(jni, count) != JNI_OK) {
    free(classes);
    return JVMTI_ERROR_OUT_OF_MEMORY;
  }
  for (jint i = 0; i < count; i++) {
    classes[i] = (*jni)->GetObjectArrayElement(jni, array, i);
  }
  jvmtiError error = (*jvmti)->RetransformClasses(jvmti, count, classes);
  free(classes);
  return error;
}
