package dev.linger.agent.offheap.state;

import dev.linger.agent.offheap.intake.NativeSample;
import dev.linger.agent.offheap.intake.Owner;
import dev.linger.events.Category;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The live blocks of one address space, with exact totals by category. */
@SuppressWarnings("EnumOrdinal") // Ordinals are packed into table entries, and never leave them.
final class Blocks {
  private static final Category[] CATEGORIES = Category.values();

  // A table entry holds the size, then whether it is sampled, then the category.
  private static final int CATEGORY_MASK = 15;
  private static final int SAMPLED = 16;
  private static final int SIZE_SHIFT = 5;

  private final BlockTable table = new BlockTable();
  private final NativeSamples samples;
  private final Map<Long, NativeSample> sampled;
  private final long[] counts = new long[CATEGORIES.length];
  private final long[] bytes = new long[CATEGORIES.length];

  Blocks(NativeSamples samples) {
    this.samples = samples;
    this.sampled = samples.newIndex();
  }

  void allocate(
      long address,
      long size,
      Category category,
      @Nullable NativeSample sample,
      @Nullable Owner owner) {
    long entry = (size << SIZE_SHIFT) | (sample == null ? 0 : SAMPLED) | category.ordinal();
    forget(address, table.put(address, entry));
    count(entry, 1);
    if (sample != null) {
      sampled.put(address, sample);
      samples.add(sample, owner);
    }
  }

  /** Frees a block and gives its category, or null for one that is older than the tracker. */
  @Nullable Category free(long address) {
    long entry = table.remove(address);
    forget(address, entry);
    return entry == 0 ? null : CATEGORIES[(int) entry & CATEGORY_MASK];
  }

  /** Says what a block from {@code Unsafe} is for. A pool's chunk stays one. */
  void describe(long address, Category category, String type, @Nullable Owner owner) {
    long entry = table.get(address);
    if (entry == 0) {
      return;
    }
    NativeSample sample = (entry & SAMPLED) == 0 ? null : sampled.get(address);
    if (CATEGORIES[(int) entry & CATEGORY_MASK] == Category.UNSAFE) {
      long described = (entry & ~CATEGORY_MASK) | category.ordinal();
      table.put(address, described);
      count(entry, -1);
      count(described, 1);
      if (sample != null) {
        sample.relabel(category, type);
      }
    }
    if (sample != null) {
      sample.ownedBy(owner);
    }
  }

  private void forget(long address, long entry) {
    if (entry != 0) {
      count(entry, -1);
      if ((entry & SAMPLED) != 0) {
        samples.freed(sampled.remove(address));
      }
    }
  }

  private void count(long entry, int sign) {
    counts[(int) entry & CATEGORY_MASK] += sign;
    bytes[(int) entry & CATEGORY_MASK] += sign * (entry >>> SIZE_SHIFT);
  }

  long count(Category category) {
    return counts[category.ordinal()];
  }

  long bytes(Category category) {
    return bytes[category.ordinal()];
  }

  long footprint() {
    return table.bytes();
  }
}
