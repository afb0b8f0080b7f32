#include "blocks.h"

#include <stddef.h>
#include <sys/prctl.h>

enum { WAYS = 16, BUCKETS = BLOCK_SLOTS / WAYS };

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

static _Atomic uintptr_t keys[BLOCK_SLOTS];
static struct entry entries[BLOCK_SLOTS];
static _Atomic uint32_t last_serial;
static _Atomic int mappings;

/* A bucket's keys are neighbours, but its entries are not: the later ways stay untouched pages. */
static struct entry *entry_of(int slot) { return &entries[slot % WAYS * BUCKETS + slot / WAYS]; }

static int first_slot(uintptr_t key) { return (int)(blocks_hash(key) % BUCKETS) * WAYS; }

static bool is_sample(uintptr_t key) { return key != EMPTY && key != WRITING; }

static bool is_mapping(uintptr_t key) { return (key & 3) == 1; }

static void vacate(int slot, uintptr_t key) {
  if (atomic_compare_exchange_strong(&keys[slot], &key, EMPTY)) {
    atomic_fetch_sub(&blocks_filter[blocks_hash(key)], 1);
    if (is_mapping(key)) {
      atomic_fetch_sub(&mappings, 1);
    }
  }
}

bool blocks_add(uintptr_t key, const struct block *block) {
  int first = first_slot(key);
  for (int slot = first; slot < first + WAYS; slot++) {
    uintptr_t expected = EMPTY;
    if (atomic_compare_exchange_strong(&keys[slot], &expected, WRITING)) {
      struct entry *entry = entry_of(slot);
      atomic_store(&entry->serial, atomic_fetch_add(&last_serial, 2) + 1);
      atomic_thread_fence(memory_order_release);
      entry->block = *block;
      atomic_store(&entry->start, block->address);
      atomic_store(&entry->end, block->address + block->size);
      atomic_fetch_add(&blocks_filter[blocks_hash(key)], 1);
      if (is_mapping(key)) {
        atomic_fetch_add(&mappings, 1);
      }
      atomic_store(&keys[slot], key);
      return true;
    }
  }
  return false;
}

void blocks_remove(uintptr_t key) {
  int first = first_slot(key);
  for (int slot = first; slot < first + WAYS; slot++) {
    if (atomic_load_explicit(&keys[slot], memory_order_relaxed) == key) {
      struct entry *entry = entry_of(slot);
      _Atomic uint32_t *releases = entry->block.releases;
      if (releases != NULL) {
        atomic_fetch_add(releases, 1);
      }
      prctl(PR_GET_NAME, entry->releaser);
      vacate(slot, key);
    }
  }
}

static bool trim(int slot, uintptr_t key, uintptr_t start, uintptr_t end) {
  struct entry *entry = entry_of(slot);
  uintptr_t from = atomic_load(&entry->start);
  uintptr_t to = atomic_load(&entry->end);
  if (end <= from || to <= start) {
    return false;
  }
  uintptr_t head = start > from ? start - from : 0;
  uintptr_t tail = to > end ? to - end : 0;
  if (head == 0 && tail == 0) {
    vacate(slot, key);
  } else if (head >= tail) {
    atomic_store(&entry->end, start);
  } else {
    atomic_store(&entry->start, end);
  }
  return true;
}

bool blocks_unmap(uintptr_t start, uintptr_t end) {
  bool found = false;
  if (atomic_load(&mappings) > 0) {
    for (int slot = 0; slot < BLOCK_SLOTS; slot++) {
      uintptr_t key = atomic_load_explicit(&keys[slot], memory_order_relaxed);
      if (is_mapping(key) && trim(slot, key, start, end)) {
        found = true;
      }
    }
  }
  return found;
}

uint32_t blocks_serial(int slot) {
  return is_sample(atomic_load(&keys[slot])) ? atomic_load(&entry_of(slot)->serial) : 0;
}

bool blocks_read(int slot, uint32_t serial, struct block *copy) {
  if (blocks_serial(slot) != serial) {
    return false;
  }
  struct entry *entry = entry_of(slot);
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

const char *blocks_releaser(int slot) { return entry_of(slot)->releaser; }

void blocks_drop(int slot, uint32_t serial) {
  uintptr_t key = atomic_load(&keys[slot]);
  if (is_sample(key) && atomic_load(&entry_of(slot)->serial) == serial) {
    vacate(slot, key);
  }
}
