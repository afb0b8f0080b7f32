#include "blocks.c"

#include <pthread.h>

#include "check.h"

static int live(void) {
  int count = 0;
  for (int slot = 0; slot < BLOCK_SLOTS; slot++) {
    count += blocks_serial(slot) != 0;
  }
  return count;
}

static struct block only_block(void) {
  struct block found = {0};
  CHECK(live() == 1);
  for (int slot = 0; slot < BLOCK_SLOTS; slot++) {
    CHECK(blocks_serial(slot) == 0 || blocks_read(slot, blocks_serial(slot), &found));
  }
  return found;
}

static bool add(uintptr_t key, uintptr_t address, uint64_t size) {
  struct block block = {.address = address, .size = size, .weight = 2 * size};
  return blocks_add(key, &block).serial != 0;
}

static void is_empty(void) {
  CHECK(live() == 0);
  for (size_t i = 0; i < sizeof blocks_filter; i++) {
    CHECK(blocks_filter[i] == 0);
  }
}

static void a_block_a_mapping_and_a_descriptor_of_one_number_are_apart(void) {
  CHECK(add(4096, 4096, 1) && add(blocks_mapping_key(4096, 2), 4096, 2));
  CHECK(add(blocks_descriptor_key(1024), 1024, 3));
  blocks_forget(4096);
  CHECK(blocks_unmap(0, 8192));
  CHECK(only_block().size == 3);
  blocks_forget(blocks_descriptor_key(1024));
  is_empty();
}

static void a_mapping_shrinks_with_its_weight_as_parts_are_unmapped(void) {
  CHECK(add(blocks_mapping_key(1000, 1000), 1000, 1000));
  CHECK(!blocks_unmap(0, 1000) && !blocks_unmap(2000, 3000));
  CHECK(blocks_unmap(900, 1100) && blocks_unmap(1900, 2100));
  CHECK(only_block().address == 1100 && only_block().size == 800 && only_block().weight == 1600);
  CHECK(blocks_unmap(1200, 1300));
  CHECK(only_block().address == 1300 && only_block().size == 600);
  CHECK(blocks_unmap(1300, 1900));
  is_empty();
}

/* Ranges from a page to more than there are slots, at every distance from the mapping. */
static void a_mapping_of_any_size_is_found_from_any_range_that_overlaps_it(void) {
  uint64_t random = 1;
  for (int i = 0; i < 20000; i++) {
    uint64_t pages[4];
    for (int k = 0; k < 4; k++) {
      random = random * UINT64_C(6364136223846793005) + 1;
      pages[k] = 1 + (random >> 20) % (UINT64_C(1) << (random >> 60));
    }
    uintptr_t start = pages[0] << 12, end = start + (pages[1] << 12);
    uintptr_t from = pages[2] << 12, to = from + (pages[3] << 12);
    CHECK(add(blocks_mapping_key(start, end - start), start, end - start));
    CHECK(blocks_unmap(from, to) == (from < end && start < to));
    blocks_unmap(start, end);
  }
  is_empty();
}

static void a_full_table_refuses_more_and_loses_none(void) {
  int added = 0;
  for (uintptr_t key = 16; key <= 16 * 4 * BLOCK_SLOTS; key += 16) {
    added += add(key, key, 1);
  }
  CHECK(added == BLOCK_SLOTS && live() == added);
  for (int slot = 0; slot < BLOCK_SLOTS; slot++) {
    blocks_drop(slot, blocks_serial(slot) + 2);
    CHECK(blocks_serial(slot) != 0);
    blocks_drop(slot, blocks_serial(slot));
  }
  is_empty();
}

static _Atomic int running;

static void *add_and_forget(void *first) {
  for (uintptr_t i = 0; i < 100000; i++) {
    uintptr_t key = (uintptr_t)first + i % 64 * 16;
    blocks_forget(key);
    CHECK(add(key, key, key + i));
  }
  for (uintptr_t i = 0; i < 64; i++) {
    blocks_forget((uintptr_t)first + i * 16);
  }
  running--;
  return NULL;
}

static void a_reader_never_gets_parts_of_two_samples(void) {
  pthread_t threads[4];
  running = 4;
  for (uintptr_t i = 0; i < 4; i++) {
    CHECK(pthread_create(&threads[i], NULL, add_and_forget, (void *)((i + 1) << 24)) == 0);
  }
  while (running > 0) {
    for (int slot = 0; slot < BLOCK_SLOTS; slot++) {
      struct block block;
      uint32_t serial = blocks_serial(slot);
      if (serial != 0 && blocks_read(slot, serial, &block)) {
        CHECK(block.weight == 2 * block.size && block.size - block.address < 100000);
      }
    }
  }
  for (int i = 0; i < 4; i++) {
    pthread_join(threads[i], NULL);
  }
  is_empty();
}

int main(void) {
  a_block_a_mapping_and_a_descriptor_of_one_number_are_apart();
  a_mapping_shrinks_with_its_weight_as_parts_are_unmapped();
  a_mapping_of_any_size_is_found_from_any_range_that_overlaps_it();
  a_full_table_refuses_more_and_loses_none();
  a_reader_never_gets_parts_of_two_samples();
  return 0;
}
