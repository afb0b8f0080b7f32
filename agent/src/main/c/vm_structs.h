/* Reads the tables in which HotSpot describes its own data for debuggers. */
#ifndef LINGER_VM_STRUCTS_H
#define LINGER_VM_STRUCTS_H

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>

/* The offset of the state in the JVM's object for a Java thread, or 0 if it is not known. */
size_t vm_thread_state_offset(JNIEnv *jni);

/* The variable of a boolean -XX option, or null if this JVM has no such option. */
volatile bool *vm_flag(JNIEnv *jni, const char *name);

#endif
