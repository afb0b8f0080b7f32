package dev.linger.agent.offheap;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.offheap.HookTable.Resource;
import dev.linger.agent.sampling.Sites;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.NativeTotal;
import dev.linger.events.Sample;
import dev.linger.events.Turnover;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** All the native memory that is known to be live. The worker alone touches it. */
final class NativeState implements Merger.Target {
  private static final int BYTES_PER_REGION = 250;
  private static final int BYTES_PER_SAMPLE = 200;

  /**
   * Descriptors take little memory but run out early, so a hundred count as a megabyte of growth.
   */
  private static final double GROWTH_PER_DESCRIPTOR = (1 << 20) / 100.0;

  private static final int SAMPLES = 1024;
  private static final int USED_PART_OF_STACK = 16;

  /** A thread that is still new this long after it was to start has failed to. */
  private static final long START_MILLIS = 5_000;

  private final Clock clock;
  private final LongSupplier defaultStackSize;
  private final Sites sites;
  private final NativeSamples samples;
  private final Blocks blocks;
  private final Blocks buffers;
  private final AddressSpace memory;
  private final AddressSpace stacks;
  private final Map<Long, Starting> starting = new HashMap<>();
  private @Nullable LibrarySamples libraries;

  private record Starting(WeakReference<Object> thread, long time) {}

  NativeState(Clock clock, Options options, LongSupplier defaultStackSize) {
    sites = new Sites(options.depth());
    this.clock = clock;
    this.defaultStackSize = defaultStackSize;
    samples =
        new NativeSamples(
            clock,
            sites,
            options.isSamplesGiven() ? Math.max(SAMPLES, options.samples()) : SAMPLES);
    blocks = new Blocks(samples);
    buffers = new Blocks(samples);
    memory = new AddressSpace(samples, sites);
    stacks = new AddressSpace(samples, sites);
  }

  /** Adds what native libraries allocate and open. */
  void follow(HookTable table, BooleanSupplier withStacks, Gaps gaps) {
    libraries = new LibrarySamples(table, clock, sites, withStacks, gaps::unhookedIn);
  }

  void close() {
    if (libraries != null) {
      libraries.close();
    }
  }

  @Override
  public void apply(RecordKind op, long address, long size, @Nullable Object detail) {
    if (libraries != null
        && (op == RecordKind.ALLOCATE_EXTERNAL
            || op == RecordKind.ALLOCATE_MOVED
            || op == RecordKind.RESERVE)) {
      libraries.reportedElsewhere(address, size);
    }
    switch (op) {
      case ALLOCATE -> allocate(blocks, address, size, Category.UNSAFE, detail);
      case ALLOCATE_POOL -> allocate(blocks, address, size, Category.NETTY_POOL, detail);
      case ALLOCATE_ZLIB -> allocate(blocks, address, size, Category.ZLIB, detail);
      case ALLOCATE_EXTERNAL -> allocate(blocks, address, size, Category.EXTERNAL, detail);
      case TAKE_BUFFER -> allocate(buffers, address, size, Category.NETTY_BUFFER, detail);
      case DESCRIBE_BUFFER ->
          blocks.describe(
              address, Category.DIRECT_BUFFER, "java.nio.DirectByteBuffer", (Owner) detail);
      case DESCRIBE_ARENA ->
          blocks.describe(address, Category.ARENA, "arena segment", (Owner) detail);
      case FREE -> blocks.free(address);
      case RETURN_BUFFER -> buffers.free(address);
      case FREE_MOVED ->
          as(NativeIntake.Move.class, detail).category =
              Objects.requireNonNullElse(blocks.free(address), Category.UNSAFE);
      case ALLOCATE_MOVED -> move(address, size, as(NativeIntake.Move.class, detail));
      case MAP ->
          memory.reserve(address, size, Category.MAPPED_FILE, as(RecordDetail.class, detail));
      case DESCRIBE_MAPPING -> memory.own(address, as(Owner.class, detail));
      case RESERVE ->
          memory.reserve(address, size, Category.EXTERNAL, as(RecordDetail.class, detail));
      case LABEL -> memory.label(address, as(String.class, detail));
      case COMMIT -> memory.commit(address, size, as(RecordDetail.class, detail));
      case UNCOMMIT -> memory.uncommit(address, size);
      case RELEASE -> memory.release(address, size);
      case START_THREAD -> startThread(address, size, as(RecordDetail.class, detail));
      case EXIT_THREAD -> {
        starting.remove(address);
        stacks.release(address, size);
      }
    }
  }

  private static <T> T as(Class<T> type, @Nullable Object detail) {
    return type.cast(Objects.requireNonNull(detail));
  }

  private static void allocate(
      Blocks space, long address, long size, Category category, @Nullable Object detail) {
    RecordDetail note = (RecordDetail) detail;
    space.allocate(
        address,
        size,
        category,
        note == null ? null : note.sample(),
        note == null ? null : note.owner());
  }

  private void move(long address, long size, NativeIntake.Move move) {
    if (move.sample != null && move.category != Category.UNSAFE) {
      move.sample.relabel(move.category, "reallocated block");
    }
    blocks.allocate(address, size, move.category, move.sample, null);
  }

  private void startThread(long address, long given, RecordDetail note) {
    long size = given == ThreadStacks.DEFAULT ? defaultStackSize.getAsLong() : given;
    if (note.sample() != null) {
      note.sample().resize(size);
    }
    stacks.reserve(address, size, Category.THREAD_STACK, note);
    starting.put(
        address, new Starting(Objects.requireNonNull(note.owner()).reference(), clock.now()));
  }

  /** Decodes what has lasted, and drops the stacks of threads that failed to start. */
  void settle() {
    long now = clock.now();
    starting
        .entrySet()
        .removeIf(
            entry -> {
              boolean alive =
                  entry.getValue().thread().get() instanceof Thread thread && thread.isAlive();
              boolean failed = !alive && now - entry.getValue().time() > START_MILLIS;
              if (failed) {
                stacks.release(entry.getKey(), ThreadStacks.LARGEST);
              }
              return alive || failed;
            });
    samples.settle();
    if (libraries != null) {
      libraries.poll();
    }
  }

  /** Catches up with the native libraries, which write no records. */
  void refresh() {
    if (libraries != null) {
      libraries.refresh();
    }
  }

  /** The samples that a Java object owns. */
  List<Tracked> owned() {
    List<Tracked> owned = new ArrayList<>(samples.live());
    owned.removeIf(sample -> sample.object() == null);
    return owned;
  }

  /** The growth since a time, in bytes. */
  double weightBornSince(long time) {
    double weight = samples.weightBornSince(time);
    if (libraries != null) {
      double descriptors =
          libraries.weightBornSince(Resource.DESCRIPTORS, time) / HookTable.DESCRIPTOR_BYTES;
      weight +=
          libraries.weightBornSince(Resource.MEMORY, time) + descriptors * GROWTH_PER_DESCRIPTOR;
    }
    return weight;
  }

  List<Turnover> turnover(long now) {
    List<Turnover> rows = new ArrayList<>(samples.turnover(now));
    if (libraries != null) {
      rows.addAll(libraries.turnover(now));
    }
    return rows;
  }

  int sampleCount() {
    return samples.size() + (libraries == null ? 0 : libraries.size());
  }

  NativeSamples samples() {
    return samples;
  }

  List<RegionMap.Region> regions() {
    List<RegionMap.Region> regions = new ArrayList<>(memory.map().regions());
    regions.addAll(stacks.map().regions());
    return regions;
  }

  boolean hasRegions() {
    return regionCount() > 0;
  }

  private int regionCount() {
    return memory.map().regions().size() + stacks.map().regions().size();
  }

  /** The heap that this takes. */
  long footprint() {
    return blocks.footprint()
        + buffers.footprint()
        + (long) BYTES_PER_REGION * regionCount()
        + (long) BYTES_PER_SAMPLE * sampleCount();
  }

  NativeTracker.Gauges gauges(NativeTracker.Allocator allocator) {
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
    return new NativeTracker.Gauges(
        fromMalloc + mapped,
        direct,
        footprint(),
        fromMalloc,
        stacks.map().regions().size(),
        sampled.descriptors(),
        allocator);
  }

  long blockBytes(Category category) {
    return blocks.bytes(category) + buffers.bytes(category);
  }

  List<NativeTotal> totals(Residency residency) {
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
          NativeState::sum);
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

  /** The samples born until {@code time}. A pool counts for the part that no buffer has taken. */
  List<Sample> snapshot(long time, CleanedCallers.Collections collections, Residency residency) {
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
      all.addAll(libraries.snapshot(time, collections));
    }
    return all;
  }

  /** The samples of blocks, without those of regions. */
  List<Sample> blockSamples() {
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
