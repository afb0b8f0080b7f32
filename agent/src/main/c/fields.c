/* A class's declared fields as the JVM has them. Unlike reflection, this loads no class. */
#include <jni.h>
#include <jvmti.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { ACC_STATIC = 8 };

struct text {
  char *bytes;
  size_t length;
  size_t capacity;
};

static jvmtiEnv *tool_interface(JNIEnv *env) {
  static _Atomic(jvmtiEnv *) shared;
  jvmtiEnv *jvmti = atomic_load(&shared);
  JavaVM *vm = NULL;
  if (jvmti == NULL && (*env)->GetJavaVM(env, &vm) == JNI_OK &&
      (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK) {
    atomic_store(&shared, jvmti);
  }
  return jvmti;
}

/* A name with a slash cannot be written down. Only a class that was not verified can have one. */
static int append(struct text *text, jint modifiers, const char *descriptor, const char *name) {
  size_t name_length = strlen(name);
  size_t needed = text->length + name_length + 5;
  if (strchr(name, '/') != NULL) {
    return 0;
  }
  if (needed > text->capacity) {
    char *larger = realloc(text->bytes, 2 * needed);
    if (larger == NULL) {
      return 0;
    }
    text->bytes = larger;
    text->capacity = 2 * needed;
  }
  char *at = text->bytes + text->length;
  at[0] = (modifiers & ACC_STATIC) != 0 ? 's' : 'i';
  at[1] = descriptor[0];
  at[2] = descriptor[0] == '[' ? descriptor[1] : ' ';
  memcpy(at + 3, name, name_length);
  at[3 + name_length] = '/';
  at[4 + name_length] = '\0';
  text->length += name_length + 4;
  return 1;
}

static int append_field(jvmtiEnv *jvmti, jclass type, jfieldID field, struct text *text) {
  char *name = NULL;
  char *descriptor = NULL;
  jint modifiers = 0;
  int done =
      (*jvmti)->GetFieldModifiers(jvmti, type, field, &modifiers) == JVMTI_ERROR_NONE &&
      (*jvmti)->GetFieldName(jvmti, type, field, &name, &descriptor, NULL) == JVMTI_ERROR_NONE &&
      append(text, modifiers, descriptor, name);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)descriptor);
  return done;
}

JNIEXPORT jstring JNICALL Java_dev_linger_agent_chains_fields_JvmFields_declaredFields(
    JNIEnv *env, jclass caller, jclass type) {
  (void)caller;
  jvmtiEnv *jvmti = tool_interface(env);
  jint count = 0;
  jfieldID *fields = NULL;
  if (jvmti == NULL || (*jvmti)->GetClassFields(jvmti, type, &count, &fields) != JVMTI_ERROR_NONE) {
    return NULL;
  }
  struct text text = {NULL, 0, 0};
  int whole = 1;
  for (jint i = 0; i < count && whole; i++) {
    whole = append_field(jvmti, type, fields[i], &text);
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char *)fields);
  jstring result = whole ? (*env)->NewStringUTF(env, text.bytes == NULL ? "" : text.bytes) : NULL;
  free(text.bytes);
  return result;
}
