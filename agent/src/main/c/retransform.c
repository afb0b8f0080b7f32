/* Retransforms classes, and answers with an error code where the JDK would need an exception. */
#include <jvmti.h>
#include <stdlib.h>

static jvmtiError retransform(jvmtiEnv *jvmti, JNIEnv *jni, jobjectArray array) {
  jvmtiCapabilities wanted = {.can_retransform_classes = 1};
  jvmtiError error = (*jvmti)->AddCapabilities(jvmti, &wanted);
  if (error != JVMTI_ERROR_NONE) {
    return error;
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
  error = (*jvmti)->RetransformClasses(jvmti, count, classes);
  free(classes);
  return error;
}

/* One thread at a time calls this. */
JNIEXPORT jint JNICALL Java_dev_linger_agent_instrument_Retransformer_retransformClasses(
    JNIEnv *jni, jclass type, jobjectArray classes) {
  (void)type;
  static jvmtiEnv *jvmti;
  JavaVM *vm;
  if (jvmti == NULL && ((*jni)->GetJavaVM(jni, &vm) != JNI_OK ||
                        (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) != JNI_OK)) {
    return JVMTI_ERROR_INVALID_ENVIRONMENT;
  }
  return retransform(jvmti, jni, classes);
}
