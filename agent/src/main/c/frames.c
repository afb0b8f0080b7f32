/*
 * A jmethodID has no name once its class has been unloaded, so a frame is named the first time that
 * it is seen. HotSpot refuses the id of a class that is dying, and the reference that it gives to a
 * live one keeps that loaded. The names go into a ring, and a frame's id is the position of its
 * name. A cache leads from a method and a location to that id. Both have a fixed size.
 */
#include "frames.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RING_BYTES (1u << 22)
#define LONGEST_NAME 512
#define CACHE_SETS (1u << 13)
#define CACHE_WAYS 4
#define NO_FRAME 0

struct cached_frame {
  jmethodID method;
  int32_t location;
  uint32_t id;
};

/* Never held across a call into the JVM, which can wait for a safepoint. */
static pthread_mutex_t frames_lock = PTHREAD_MUTEX_INITIALIZER;
static char ring[RING_BYTES];
static uint32_t ring_end = 1;
static struct cached_frame cache[CACHE_SETS][CACHE_WAYS];

static _Atomic unsigned named;

unsigned named_frames(void) { return named; }

static uint32_t age_of(uint32_t id) { return id == NO_FRAME ? UINT32_MAX : ring_end - id; }

static struct cached_frame *set_of(const jvmtiFrameInfo *frame) {
  uint64_t key = (uint64_t)(uintptr_t)frame->method + ((uint64_t)frame->location << 44);
  return cache[((key ^ (key >> 29)) * 0x9E3779B97F4A7C15u >> 40) % CACHE_SETS];
}

/* A name in the older half of the ring is written anew, so that each id lasts a while. */
static uint32_t find_frame(const jvmtiFrameInfo *frame) {
  const struct cached_frame *set = set_of(frame);
  for (int way = 0; way < CACHE_WAYS; way++) {
    if (set[way].method == frame->method && set[way].location == frame->location &&
        age_of(set[way].id) < RING_BYTES / 2) {
      return set[way].id;
    }
  }
  return NO_FRAME;
}

static uint32_t add_frame(const jvmtiFrameInfo *frame, const char *name) {
  uint32_t size = (uint32_t)strlen(name) + 1;
  if (ring_end % RING_BYTES + size >= RING_BYTES) {
    ring_end += RING_BYTES - ring_end % RING_BYTES + 1;
  }
  uint32_t id = ring_end;
  memcpy(ring + id % RING_BYTES, name, size);
  ring_end += size;
  named++;
  struct cached_frame *set = set_of(frame);
  struct cached_frame *oldest = set;
  for (int way = 1; way < CACHE_WAYS; way++) {
    oldest = age_of(set[way].id) > age_of(oldest->id) ? set + way : oldest;
  }
  *oldest = (struct cached_frame){frame->method, (int32_t)frame->location, id};
  return id;
}

/* The entries of a line table are in no particular order. */
static int line_of(jvmtiEnv *jvmti, const jvmtiFrameInfo *frame) {
  jint count;
  jvmtiLineNumberEntry *table;
  if ((*jvmti)->GetLineNumberTable(jvmti, frame->method, &count, &table) != JVMTI_ERROR_NONE) {
    return -1;
  }
  jvmtiLineNumberEntry best = {-1, -1};
  for (jint i = 0; i < count; i++) {
    if (table[i].start_location <= frame->location && table[i].start_location > best.start_location) {
      best = table[i];
    }
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char *)table);
  return best.line_number;
}

/* Writes the class's signature, the method and the line, as in "Ljava/util/List;of:1032". */
static void name_frame(jvmtiEnv *jvmti, JNIEnv *jni, const jvmtiFrameInfo *frame, char *name) {
  jclass type = NULL;
  char *signature = NULL;
  char *method = NULL;
  name[0] = 0;
  if ((*jvmti)->GetMethodDeclaringClass(jvmti, frame->method, &type) == JVMTI_ERROR_NONE &&
      (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) == JVMTI_ERROR_NONE &&
      (*jvmti)->GetMethodName(jvmti, frame->method, &method, NULL, NULL) == JVMTI_ERROR_NONE &&
      snprintf(name, LONGEST_NAME, "%s%s:%d", signature, method, line_of(jvmti, frame)) >=
          LONGEST_NAME) {
    name[0] = 0;
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char *)method);
  (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
  (*jni)->DeleteLocalRef(jni, type);
}

void number_frames(jvmtiEnv *jvmti, JNIEnv *jni, const jvmtiFrameInfo *frames, uint32_t *ids,
                   int count) {
  pthread_mutex_lock(&frames_lock);
  for (int i = 0; i < count; i++) {
    ids[i] = find_frame(frames + i);
    if (ids[i] == NO_FRAME) {
      char name[LONGEST_NAME];
      pthread_mutex_unlock(&frames_lock);
      name_frame(jvmti, jni, frames + i, name);
      pthread_mutex_lock(&frames_lock);
      ids[i] = add_frame(frames + i, name);
    }
  }
  pthread_mutex_unlock(&frames_lock);
}

int capture_frames(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, uint32_t *ids, int most) {
  /* Not on the stack, of which a deep recursion may have little left. */
  jvmtiFrameInfo *frames = thread == NULL ? NULL : malloc((size_t)most * sizeof *frames);
  jint count = 0;
  if (frames == NULL ||
      (*jvmti)->GetStackTrace(jvmti, thread, 0, most, frames, &count) != JVMTI_ERROR_NONE) {
    count = 0;
  }
  number_frames(jvmti, jni, frames, ids, count);
  free(frames);
  return count;
}

/* Copies a frame's name, which is empty if it has been overwritten. */
static void copy_frame_name(uint32_t id, char name[LONGEST_NAME]) {
  pthread_mutex_lock(&frames_lock);
  snprintf(name, LONGEST_NAME, "%.*s", LONGEST_NAME - 1,
           age_of(id) < RING_BYTES ? ring + id % RING_BYTES : "");
  pthread_mutex_unlock(&frames_lock);
}

JNIEXPORT jstring JNICALL Java_dev_linger_agent_source_FrameTable_nameOf(JNIEnv *jni, jclass type,
                                                                         jint id) {
  (void)type;
  char name[LONGEST_NAME];
  copy_frame_name((uint32_t)id, name);
  return (*jni)->NewStringUTF(jni, name);
}
