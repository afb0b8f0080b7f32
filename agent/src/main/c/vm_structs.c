#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "vm_structs.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "modules.h"

/* The JVM is never unloaded, so its handle is never closed. */
static void open_module(const struct module *module, void *handle) {
  *(void **)handle = dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD);
}

static void *jvm_library(JNIEnv *jni) {
  static void *_Atomic known;
  JavaVM *vm = NULL;
  if (known == NULL && (*jni)->GetJavaVM(jni, &vm) == JNI_OK) {
    void *handle = NULL;
    modules_at((uintptr_t)(*vm)->GetEnv, open_module, &handle);
    known = handle;
  }
  return known;
}

static uintptr_t word_at(uintptr_t address) { return address == 0 ? 0 : *(const uintptr_t *)address; }

static uintptr_t exported(void *jvm, const char *table, const char *part) {
  char name[96];
  snprintf(name, sizeof name, "gHotSpotVM%s%s", table, part);
  return jvm == NULL ? 0 : word_at((uintptr_t)dlsym(jvm, name));
}

/* A column of the row for a type in the table "Type", or for a field of it in the table "Struct". */
static uintptr_t look_up(void *jvm, const char *table, const char *type, const char *field,
                         const char *column) {
  uintptr_t stride = exported(jvm, table, "EntryArrayStride");
  uintptr_t type_column = exported(jvm, table, "EntryTypeNameOffset");
  uintptr_t field_column = field == NULL ? 0 : exported(jvm, table, "EntryFieldNameOffset");
  for (uintptr_t row = exported(jvm, table, "s"); row != 0 && stride != 0; row += stride) {
    const char *name = (const char *)word_at(row + type_column);
    if (name == NULL) {
      break;
    }
    if (strcmp(name, type) == 0 &&
        (field == NULL || strcmp((const char *)word_at(row + field_column), field) == 0)) {
      return word_at(row + exported(jvm, table, column));
    }
  }
  return 0;
}

size_t vm_thread_state_offset(JNIEnv *jni) {
  return look_up(jvm_library(jni), "Struct", "JavaThread", "_thread_state", "EntryOffsetOffset");
}

volatile bool *vm_flag(JNIEnv *jni, const char *name) {
  void *jvm = jvm_library(jni);
  uintptr_t flag = word_at(look_up(jvm, "Struct", "JVMFlag", "flags", "EntryAddressOffset"));
  uintptr_t count = word_at(look_up(jvm, "Struct", "JVMFlag", "numFlags", "EntryAddressOffset"));
  uintptr_t size = look_up(jvm, "Type", "JVMFlag", NULL, "EntrySizeOffset");
  uintptr_t name_offset = look_up(jvm, "Struct", "JVMFlag", "_name", "EntryOffsetOffset");
  uintptr_t address_offset = look_up(jvm, "Struct", "JVMFlag", "_addr", "EntryOffsetOffset");
  for (; flag != 0 && name_offset != address_offset && count > 0; count--, flag += size) {
    const char *its_name = (const char *)word_at(flag + name_offset);
    if (its_name != NULL && strcmp(its_name, name) == 0) {
      return (volatile bool *)word_at(flag + address_offset);
    }
  }
  return NULL;
}
