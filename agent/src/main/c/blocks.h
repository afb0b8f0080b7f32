/*
 * The sampled blocks, mappings and descriptors that have not been released.
 *
 * Nothing here locks or allocates, so it may be called from a signal handler, from a forked child
 * or under any library's lock. Java reads the table from time to time and compares it with what it
 * read before, so a sample that is released in between costs Java nothing.
 */
#ifndef LINGER_BLOCKS_H
#define LINGER_BLOCKS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { BLOCK_SLOTS = 8192, BLOCK_STACK_WORDS = 32, BLOCK_NAME = 16, BLOCK_FILTER_BITS = 16 };

/* In the order of HookTable.Kind. */
enum block_kind {
  BLOCK_MALLOC,
  BLOCK_MAPPING,
  BLOCK_FILE,
  BLOCK_DIRECTORY,
  BLOCK_SOCKET,
  BLOCK_PIPE,
  BLOCK_EVENT
};

struct block {
  uintptr_t address;
  uint64_t size;
  uint64_t weight;
  uintptr_t caller;
  /* Counted up when the sample is released, unless it is null. */
  _Atomic uint32_t *releases;
  int64_t born_nanos;
  enum block_kind kind;
  /* What it has asked for a Java stack with, or 0 on a native thread. See stack_request.h. */
  uintptr_t origin;
  char thread[BLOCK_NAME];
  /* The native stack above the caller, in case that only allocates for another. See callers.h. */
  uintptr_t stack_words[BLOCK_STACK_WORDS];
};

/* One sample. A serial is odd, and no other sample has had it lately. */
struct block_id {
  int slot;
  uint32_t serial;
};

/* How many samples have a key with each hash. It spares nearly every release the table. */
extern _Atomic uint8_t blocks_filter[1 << BLOCK_FILTER_BITS];

/*
 * Any part of a mapping can be unmapped, so its key has to be found from a range. For each power of
 * two, the address space is divided into cells of that size. A mapping's key is the cell in which
 * it starts, among the smallest cells that are as large as it. It ends there or in the next one.
 */
uintptr_t blocks_mapping_key(uintptr_t address, uint64_t size);

/* Blocks are aligned, so the low bits of a key are free to keep the three kinds apart. */
static inline uintptr_t blocks_descriptor_key(int descriptor) {
  return (uintptr_t)descriptor << 2 | 2;
}

static inline uint32_t blocks_hash(uintptr_t key) {
  return (uint32_t)((key * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - BLOCK_FILTER_BITS));
}

/* The serial is 0 if there is no room. */
struct block_id blocks_add(uintptr_t key, const struct block *block);

void blocks_remove(uintptr_t key);

static inline bool blocks_may_have(uintptr_t key) {
  return atomic_load_explicit(&blocks_filter[blocks_hash(key)], memory_order_relaxed) != 0;
}

static inline void blocks_forget(uintptr_t key) {
  if (blocks_may_have(key)) {
    blocks_remove(key);
  }
}

/* Takes a range out of the sampled mappings. One that is cut in two keeps its larger part. */
bool blocks_unmap(uintptr_t start, uintptr_t end);

/* The serial of the slot's sample, or 0 if it is empty. */
uint32_t blocks_serial(int slot);

/* False if the slot no longer holds that sample. */
bool blocks_read(int slot, uint32_t serial, struct block *copy);

/* The name of the thread that last released a sample in this slot. It may be torn. */
const char *blocks_releaser(int slot);

void blocks_drop(int slot, uint32_t serial);

#endif
