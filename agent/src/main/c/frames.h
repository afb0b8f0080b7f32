/* Java stacks as numbers that stay safe to use after their classes have been unloaded. */
#ifndef LINGER_FRAMES_H
#define LINGER_FRAMES_H

#include <jvmti.h>
#include <stdint.h>

/*
 * Writes the ids of a thread's innermost frames, and returns how many. It calls no Java code. Line
 * numbers need the capability can_get_line_numbers.
 *
 * The thread is never null: for that, JDK 21 stops the mounting and unmounting of all virtual
 * threads, and waits for those under way, which may be waiting for a lock of the caller's.
 *
 * FrameTable turns an id into its name until some twenty thousand other frames have been new.
 */
int capture_frames(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, uint32_t *ids, int most);

/* Writes the ids of frames that were on a stack a moment ago. */
void number_frames(jvmtiEnv *jvmti, JNIEnv *jni, const jvmtiFrameInfo *frames, uint32_t *ids,
                   int count);

/* How many frames have been named so far, by any thread. It wraps around. */
unsigned named_frames(void);

#endif
