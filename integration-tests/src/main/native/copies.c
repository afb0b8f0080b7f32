/* A library that mixes hooked calls with others, which only works while one allocator has them all. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void measure_blocks(void) {
  for (size_t size = 1; size < 100000; size++) {
    void *block = malloc(size);
    if (malloc_usable_size(block) - size > 32) {
      abort();
    }
    free(block);
  }
}

void free_copies(void) {
  for (size_t i = 0; i < 100000; i++) {
    free(strndup("some text", i % 9));
  }
}
