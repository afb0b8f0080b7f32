/* Java stacks for hooks that can be called on any thread, in any state. */
#ifndef LINGER_JAVA_STACK_H
#define LINGER_JAVA_STACK_H

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>

/* Call it from a native method, with the address of the JVM's object for the current thread. */
bool java_stack_open(JNIEnv *jni, jvmtiEnv *jvmti, uintptr_t java_thread);

/* Writes the current thread's frames as in frames.h, and gives their number. */
int java_stack_capture(uint32_t *frames, int capacity);

#endif
