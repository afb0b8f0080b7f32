/* Java stacks as numbers that stay safe to use after their classes have been unloaded. */
#ifndef LINGER_FRAMES_H
#define LINGER_FRAMES_H

#include <jvmti.h>
#include <stdint.h>

/*
 * Writes the ids of the current thread's innermost frames, and returns how many. It calls no Java
 * code, and no JNI function if jni is NULL. Line numbers need the capability can_get_line_numbers.
 *
 * FrameTable turns an id into its name until some twenty thousand other frames have been new.
 */
int capture_frames(jvmtiEnv *jvmti, JNIEnv *jni, uint32_t *ids, int most);

/* How many frames have been named so far, by any thread. It wraps around. */
unsigned named_frames(void);

#endif
