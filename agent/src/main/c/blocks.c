#include "blocks.h"

#include <stddef.h>
#include <sys/prctl.h>

enum { WAYS = 16, BUCKETS = BLOCK_SLOTS / WAYS, SMALLEST_CELL_BITS = 12 };

#define EMPTY ((uintptr_t)0)
#define WRITING UINTPTR_MAX

struct entry {
  _Atomic uint32_t serial;
  /* What is left of a mapping. */
  _Atomic uintptr_t start;
  _Atomic uintptr_t end;
  char releaser[BLOCK_NAME];
  struct block block;
};

_Atomic uint8_t blocks_filter[1 << BLOCK_FILTER_BITS];

/* A bucket's keys are neighbours, but its slots are not: the later ways stay untouched pages. */
static _Atomic uintptr_t keys[BUCKETS][WAYS];
static struct entry entries[BLOCK_SLOTS];
static _Atomic uint32_t last_serial;

/* The sizes of the cells that mappings have ever had, as one bit each. */
static _Atomic uint64_t cell_sizes;

static _Atomic uintptr_t *key_in(int slot) { return &keys[slot % BUCKETS][slot / BUCKETS]; }

static int first_slot(uintptr_t key) { return (int)(blocks_hash(key) % BUCKETS); }

static bool is_sample(uintptr_t key) { return key != EMPTY && key != WRITING; }

static uintptr_t cell_key(uintptr_t cell, int bits) { return cell << 8 | (uintptr_t)bits << 2 | 1; }

uintptr_t blocks_mapping_key(uintptr_t address, uint64_t size) {
  int bits = 64 - __builtin_clzll((size - 1) | ((1 << SMALLEST_CELL_BITS) - 1));
  atomic_fetch_or(&cell_sizes, UINT64_C(1) << bits);
  return cell_key(address >> bits, bits);
}

static void vacate(int slot, uintptr_t key) {
  if (atomic_compare_exchange_strong(key_in(slot), &key, EMPTY)) {
    atomic_fetch_sub(&blocks_filter[blocks_hash(key)], 1);
  }
}

struct block_id blocks_add(uintptr_t key, const struct block *block) {
  for (int slot = first_slot(key); slot < BLOCK_SLOTS; slot += BUCKETS) {
    uintptr_t expected = EMPTY;
    if (atomic_compare_exchange_strong(key_in(slot), &expected, WRITING)) {
      struct entry *entry = &entries[slot];
      uint32_t serial = atomic_fetch_add(&last_serial, 2) + 1;
      atomic_store(&entry->serial, serial);
      atomic_thread_fence(memory_order_release);
      entry->block = *block;
      atomic_store(&entry->start, block->address);
      atomic_store(&entry->end, block->address + block->size);
      atomic_fetch_add(&blocks_filter[blocks_hash(key)], 1);
      atomic_store(key_in(slot), key);
      return (struct block_id){slot, serial};
    }
  }
  return (struct block_id){0, 0};
}

static void release(int slot, uintptr_t key) {
  _Atomic uint32_t *releases = entries[slot].block.releases;
  if (releases != NULL) {
    atomic_fetch_add(releases, 1);
  }
  prctl(PR_GET_NAME, entries[slot].releaser);
  vacate(slot, key);
}

void blocks_remove(uintptr_t key) {
  for (int slot = first_slot(key); slot < BLOCK_SLOTS; slot += BUCKETS) {
    if (atomic_load_explicit(key_in(slot), memory_order_relaxed) == key) {
      release(slot, key);
    }
  }
}

static bool trim(int slot, uintptr_t key, uintptr_t start, uintptr_t end) {
  struct entry *entry = &entries[slot];
  uintptr_t from = atomic_load(&entry->start);
  uintptr_t to = atomic_load(&entry->end);
  if (end <= from || to <= start) {
    return false;
  }
  uintptr_t head = start > from ? start - from : 0;
  uintptr_t tail = to > end ? to - end : 0;
  if (head == 0 && tail == 0) {
    release(slot, key);
  } else if (head >= tail) {
    atomic_store(&entry->end, start);
  } else {
    atomic_store(&entry->start, end);
  }
  return true;
}

/* Trims the mappings in every `step`th slot whose keys equal `wanted` in the bits of `mask`. */
static bool trim_each(int first, int step, uintptr_t mask, uintptr_t wanted, uintptr_t start,
                      uintptr_t end) {
  bool found = false;
  for (int slot = first; slot < BLOCK_SLOTS; slot += step) {
    uintptr_t key = atomic_load_explicit(key_in(slot), memory_order_relaxed);
    found |= (key & mask) == wanted && trim(slot, key, start, end);
  }
  return found;
}

/* It looks at the cells of the range, and at the slots only for a range that has more cells. */
bool blocks_unmap(uintptr_t start, uintptr_t end) {
  uint64_t sizes = start < end ? atomic_load_explicit(&cell_sizes, memory_order_relaxed) : 0;
  if (sizes != 0 && (end - start) >> __builtin_ctzll(sizes) > BLOCK_SLOTS) {
    return trim_each(0, 1, 3, 1, start, end);
  }
  bool found = false;
  for (; sizes != 0; sizes &= sizes - 1) {
    int bits = __builtin_ctzll(sizes);
    uintptr_t cell = start >> bits;
    for (cell -= cell > 0; cell <= (end - 1) >> bits; cell++) {
      uintptr_t key = cell_key(cell, bits);
      found |=
          blocks_may_have(key) && trim_each(first_slot(key), BUCKETS, UINTPTR_MAX, key, start, end);
    }
  }
  return found;
}

uint32_t blocks_serial(int slot) {
  return is_sample(atomic_load(key_in(slot))) ? atomic_load(&entries[slot].serial) : 0;
}

bool blocks_read(int slot, uint32_t serial, struct block *copy) {
  if (blocks_serial(slot) != serial) {
    return false;
  }
  struct entry *entry = &entries[slot];
  *copy = entry->block;
  uintptr_t start = atomic_load(&entry->start);
  uintptr_t end = atomic_load(&entry->end);
  copy->address = start;
  uint64_t left = end > start ? end - start : 0;
  if (left < copy->size) {
    copy->weight = (uint64_t)((double)copy->weight * (double)left / (double)copy->size);
    copy->size = left;
  }
  atomic_thread_fence(memory_order_acquire);
  return blocks_serial(slot) == serial;
}

const char *blocks_releaser(int slot) { return entries[slot].releaser; }

void blocks_drop(int slot, uint32_t serial) {
  uintptr_t key = atomic_load(key_in(slot));
  if (is_sample(key) && atomic_load(&entries[slot].serial) == serial) {
    vacate(slot, key);
  }
}
