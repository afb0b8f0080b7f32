#include "frames.c"

#include "check.h"

static jvmtiFrameInfo frame_number(unsigned number) {
  return (jvmtiFrameInfo){(jmethodID)(uintptr_t)(8 * (number / 4 + 1)), number % 4};
}

static uint32_t add_numbered(unsigned number) {
  char name[LONGEST_NAME];
  snprintf(name, sizeof name, "%0*u", (int)(number % 200) + 1, number);
  jvmtiFrameInfo frame = frame_number(number);
  return add_frame(&frame, name);
}

static int is_named(uint32_t id, unsigned number) {
  char name[LONGEST_NAME];
  copy_frame_name(id, name);
  return name[0] != 0 && strtoul(name, NULL, 10) == number;
}

static void a_frame_is_found_again_by_its_method_and_location(void) {
  jvmtiFrameInfo known = frame_number(1);
  jvmtiFrameInfo other = frame_number(2);
  uint32_t id = add_numbered(1);
  CHECK(find_frame(&known) == id);
  CHECK(find_frame(&other) == NO_FRAME);
  CHECK(is_named(id, 1));
}

static void an_id_has_its_own_name_or_none_while_the_ring_and_the_ids_wrap(void) {
  enum { FRAMES = 100000 };
  static uint32_t ids[FRAMES];
  ring_end = UINT32_MAX - RING_BYTES;
  for (unsigned i = 0; i < FRAMES; i++) {
    ids[i] = add_numbered(i);
    CHECK(ids[i] != NO_FRAME);
  }
  int forgotten = 0;
  for (unsigned i = 0; i < FRAMES; i++) {
    char name[LONGEST_NAME];
    copy_frame_name(ids[i], name);
    forgotten += name[0] == 0;
    CHECK(is_named(ids[i], i) || (name[0] == 0 && i < FRAMES - 20000));
    jvmtiFrameInfo frame = frame_number(i);
    CHECK(find_frame(&frame) == NO_FRAME || is_named(find_frame(&frame), i));
  }
  CHECK(forgotten > 0);
}

int main(void) {
  a_frame_is_found_again_by_its_method_and_location();
  an_id_has_its_own_name_or_none_while_the_ring_and_the_ids_wrap();
  return 0;
}
