package dev.linger.agent.offheap.state;

import dev.linger.agent.offheap.intake.NativeSample;
import dev.linger.agent.offheap.state.HookTable.Resource;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.NativeTotal;
import dev.linger.events.Sample;
import dev.linger.events.Turnover;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up what a {@link NativeState} holds just now, and describes its samples. */
public final class NativeInventory {
  /**
   * Descriptors take little memory but run out early, so a hundred count as a megabyte of growth.
   */
  private static final double GROWTH_PER_DESCRIPTOR = (1 << 20) / 100.0;

  private static final int USED_PART_OF_STACK = 16;

  private final NativeSamples samples;
  private final @Nullable LibrarySamples libraries;
  private final Blocks blocks;
  private final Blocks buffers;
  private final AddressSpace memory;
  private final AddressSpace stacks;
  private final Residency residency = new Residency();

  /**
   * The tracked amounts.
   *
   * @param fromMalloc the bytes that are among the allocator's
   * @param mapped the bytes of anonymous regions, with a rough figure for stacks
   * @param direct the bytes that count against {@code MaxDirectMemorySize}
   */
  public record Levels(long fromMalloc, long mapped, long direct, long threads, long descriptors) {}

  NativeInventory(
      NativeSamples samples,
      @Nullable LibrarySamples libraries,
      Blocks blocks,
      Blocks buffers,
      AddressSpace memory,
      AddressSpace stacks) {
    this.samples = samples;
    this.libraries = libraries;
    this.blocks = blocks;
    this.buffers = buffers;
    this.memory = memory;
    this.stacks = stacks;
  }

  /** The samples that a Java object owns. */
  public List<Tracked> owned() {
    List<Tracked> owned = new ArrayList<>(samples.live());
    owned.removeIf(sample -> sample.object() == null);
    return owned;
  }

  /** The growth since a time, in bytes. */
  public double weightBornSince(long time) {
    double weight = samples.weightBornSince(time);
    if (libraries != null) {
      double descriptors =
          libraries.weightBornSince(Resource.DESCRIPTORS, time) / HookTable.DESCRIPTOR_BYTES;
      weight +=
          libraries.weightBornSince(Resource.MEMORY, time) + descriptors * GROWTH_PER_DESCRIPTOR;
    }
    return weight;
  }

  public List<Turnover> turnover(long now) {
    List<Turnover> rows = new ArrayList<>(samples.turnover(now));
    if (libraries != null) {
      rows.addAll(libraries.turnover(now));
    }
    return rows;
  }

  public List<RegionMap.Region> regions() {
    List<RegionMap.Region> regions = new ArrayList<>(memory.map().regions());
    regions.addAll(stacks.map().regions());
    return regions;
  }

  public Levels levels() {
    LibrarySamples.Levels sampled =
        libraries == null ? LibrarySamples.Levels.NONE : libraries.levels();
    long direct = blockBytes(Category.DIRECT_BUFFER) + blockBytes(Category.NETTY_POOL);
    long fromMalloc =
        direct
            + sampled.blocks()
            + blockBytes(Category.UNSAFE)
            + blockBytes(Category.ARENA)
            + blockBytes(Category.ZLIB)
            + blockBytes(Category.EXTERNAL);
    long mapped = sampled.mappings();
    for (RegionMap.Region region : memory.map().regions()) {
      mapped += region.site().category() == Category.MAPPED_FILE ? 0 : region.committed();
    }
    for (RegionMap.Region region : stacks.map().regions()) {
      mapped += region.size() / USED_PART_OF_STACK;
    }
    return new Levels(
        fromMalloc, mapped, direct, stacks.map().regions().size(), sampled.descriptors());
  }

  private long blockBytes(Category category) {
    return blocks.bytes(category) + buffers.bytes(category);
  }

  public List<NativeTotal> totals() {
    Map<Category, NativeTotal> totals = new EnumMap<>(Category.class);
    for (Category category : Category.values()) {
      if (category.isNative() && !category.isSampled() && category != Category.OTHER) {
        long bytes = blockBytes(category);
        totals.put(
            category,
            new NativeTotal(
                category,
                blocks.count(category) + buffers.count(category),
                bytes,
                bytes,
                bytes == 0 && category.isVirtual() ? 0 : Emission.UNKNOWN));
      }
    }
    for (Resource resource : Resource.values()) {
      totals.put(
          resource.category,
          libraries == null
              ? new NativeTotal(resource.category, 0, 0, 0, Emission.UNKNOWN)
              : libraries.total(resource));
    }
    for (RegionMap.Region region : regions()) {
      Category category = region.site().category();
      totals.merge(
          category,
          new NativeTotal(category, 1, region.size(), region.committed(), residency.of(region)),
          NativeInventory::sum);
    }
    return List.copyOf(totals.values());
  }

  private static NativeTotal sum(NativeTotal one, NativeTotal other) {
    long resident =
        one.count() == 0
            ? other.resident()
            : one.resident() < 0 || other.resident() < 0
                ? Emission.UNKNOWN
                : one.resident() + other.resident();
    return new NativeTotal(
        one.category(),
        one.count() + other.count(),
        one.reserved() + other.reserved(),
        one.committed() + other.committed(),
        resident);
  }

  /**
   * The samples born until {@code time}. A pool counts for the part that no buffer has taken.
   *
   * @param lastCollection when the latest collection began, or -1
   * @param lastWholeCollection the same for the latest collection of the whole heap
   */
  public List<Sample> snapshot(long time, long lastCollection, long lastWholeCollection) {
    IdentityHashMap<NativeSample, Double> shares = new IdentityHashMap<>();
    for (AddressSpace space : List.of(memory, stacks)) {
      space
          .sampled()
          .forEach(
              (point, sample) -> {
                RegionMap.Region region = space.map().at(point);
                long resident =
                    region == null || !sample.category().isVirtual()
                        ? Emission.UNKNOWN
                        : residency.of(region);
                if (region != null && resident >= 0) {
                  shares.put(sample, (double) resident / (double) region.size());
                }
              });
    }
    double idle =
        Math.max(
            0,
            1
                - (double) blockBytes(Category.NETTY_BUFFER)
                    / (double) Math.max(1, blockBytes(Category.NETTY_POOL)));
    List<Sample> all = new ArrayList<>();
    for (NativeSample sample : samples.live()) {
      if (sample.bornAt() <= time) {
        double share =
            sample.category() == Category.NETTY_POOL ? idle : shares.getOrDefault(sample, 1.0);
        all.add(sample.toSample(sample.blockLiveness(), time, share));
      }
    }
    if (libraries != null) {
      all.addAll(
          libraries.snapshot(
              time, new CleanedCallers.Collections(lastCollection, lastWholeCollection)));
    }
    return all;
  }

  /** The samples of blocks, without those of regions. */
  public List<Sample> blockSamples() {
    Set<NativeSample> inRegions = new HashSet<>(memory.sampled().values());
    inRegions.addAll(stacks.sampled().values());
    List<Sample> all = new ArrayList<>();
    for (NativeSample sample : samples.live()) {
      if (!inRegions.contains(sample)) {
        all.add(sample.toSample(Sample.Liveness.PROVEN, 0, 1));
      }
    }
    if (libraries != null) {
      all.addAll(libraries.snapshot(Long.MAX_VALUE, new CleanedCallers.Collections(0, 0)));
    }
    return all;
  }
}
