package dev.linger.agent.offheap.state;

import dev.linger.agent.host.Clock;
import dev.linger.agent.host.Paced;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.offheap.intake.NativeSample;
import dev.linger.agent.offheap.state.HookTable.Entry;
import dev.linger.agent.offheap.state.HookTable.Kind;
import dev.linger.agent.offheap.state.HookTable.Resource;
import dev.linger.agent.sampling.Sites;
import dev.linger.agent.source.Stacks;
import dev.linger.events.Emission;
import dev.linger.events.NativeTotal;
import dev.linger.events.Sample;
import dev.linger.events.Turnover;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Follows what native libraries have allocated and opened, by comparing the hooks' table with what
 * it held before. Only samples reach Java, so its totals are estimates. The worker alone uses it.
 */
final class LibrarySamples {
  private static final int MEMORY_SAMPLES = 1024;
  private static final int DESCRIPTOR_SAMPLES = 512;
  private static final int MOST_EVICTED_STACKS = 256;

  /** Most samples are released sooner than this, and are never decoded. */
  private static final long SETTLE_MILLIS = 50;

  private final HookTable table;
  private final Clock clock;
  private final Sites sites;
  private final BooleanSupplier withStacks;
  private final BiConsumer<Resource, String> onUnhooked;
  private final NativeFrames nativeFrames;
  private final CleanedCallers cleaned = new CleanedCallers();
  private final Paced checks = new Paced(System::nanoTime, 5_000);
  private final Map<Resource, Part> parts = new EnumMap<>(Resource.class);
  private final int[] serials = new int[HookTable.SLOTS];
  private final int[] known = new int[HookTable.SLOTS];
  private final Map<Integer, LibraryBlock> live = new HashMap<>();

  /** The few live blocks that have a stack of their own, and can lend it to any of their code. */
  private final List<LibraryBlock> liveWithStack = new ArrayList<>();

  /** By native caller, a block with a stack of its own that has lost its place to other samples. */
  private final Map<Long, LibraryBlock> evictedWithStack = new HashMap<>();

  private long libraries = -1;

  private record Part(NativeSamples samples, LibraryHookBudget budget) {}

  /** Starts sampling. {@code onUnhooked} hears of a resource that it gives up, and the library. */
  LibrarySamples(
      HookTable table,
      Clock clock,
      Sites sites,
      BooleanSupplier withStacks,
      BiConsumer<Resource, String> onUnhooked) {
    this.table = table;
    this.clock = clock;
    this.sites = sites;
    this.withStacks = withStacks;
    this.onUnhooked = onUnhooked;
    this.nativeFrames = new NativeFrames(table);
    parts.put(
        Resource.MEMORY,
        new Part(
            new NativeSamples(clock, sites, MEMORY_SAMPLES),
            new LibraryHookBudget(8 << 10, 1_000)));
    parts.put(
        Resource.DESCRIPTORS,
        new Part(
            new NativeSamples(clock, sites, DESCRIPTOR_SAMPLES),
            new LibraryHookBudget(HookTable.DESCRIPTOR_BYTES, 500)));
    // Every release has its hook before anything is sampled.
    hookLibraries(true);
    parts.forEach((resource, part) -> table.rate(resource, part.budget().initial()));
  }

  /** Takes in what has been allocated and released since the last call, and steers the sampling. */
  void poll() {
    if (checks.begin()) {
      check();
      checks.done();
    } else {
      hookLibraries(false);
    }
    compare(SETTLE_MILLIS);
    long now = clock.now();
    for (Map.Entry<Resource, Part> part : parts.entrySet()) {
      part.getValue().samples().settle();
      table.rate(part.getKey(), part.getValue().budget().refill(table.rate(part.getKey()), now));
    }
    dropEvicted();
  }

  /** Like {@link #poll}, and makes sure that the hooks are in place and the samples up to date. */
  void refresh() {
    compare(0);
    check();
    Map<Long, Long> blocks = new HashMap<>();
    for (LibraryBlock held : live.values()) {
      if (held.kind == Kind.BLOCK) {
        blocks.put(held.address, held.size);
      }
    }
    if (!blocks.isEmpty()) {
      Set<Long> freed = table.freedAmong(blocks);
      releaseUnseen(held -> held.kind == Kind.BLOCK && freed.contains(held.address));
    }
  }

  private void hookLibraries(boolean all) {
    long version = table.hookLibraries(all);
    if (version != libraries) {
      libraries = version;
      nativeFrames.clear();
    }
    for (Resource resource : Resource.values()) {
      Optional<String> library = table.unhookedIn(resource);
      if (library.isPresent() && parts.remove(resource) != null) {
        table.rate(resource, new HookTable.Rate(0, 0));
        onUnhooked.accept(resource, library.get());
      }
    }
  }

  private void compare(long leastAgeMillis) {
    table.serials(serials);
    for (int slot = 0; slot < serials.length; slot++) {
      if (serials[slot] != known[slot]) {
        LibraryBlock gone = live.remove(slot);
        if (gone != null) {
          released(gone);
          cleaned.released(gone.javaCaller(), table.releaser(slot));
        }
        Entry entry = serials[slot] == 0 ? null : table.read(slot, serials[slot]).orElse(null);
        boolean waits = entry != null && entry.ageMillis() < leastAgeMillis;
        known[slot] = waits ? 0 : serials[slot];
        if (entry != null && !waits) {
          admit(slot, entry);
        }
      }
    }
  }

  private void released(LibraryBlock gone) {
    liveWithStack.remove(gone);
    Part part = parts.get(gone.kind.resource());
    if (part != null) {
      borrowStack(gone);
      part.samples().freed(gone.sample);
    }
  }

  /** Going through all live blocks for each new one would make a burst of samples quadratic. */
  private boolean borrowStack(LibraryBlock block) {
    if (block.borrowStack(liveWithStack, clock.now()) && block.hasCallersStack()) {
      return true;
    }
    LibraryBlock evicted = evictedWithStack.get(block.caller);
    return block.borrowStack(live.values(), clock.now())
        || (evicted != null && block.borrowStack(List.of(evicted), clock.now()));
  }

  private void admit(int slot, Entry entry) {
    Part part = parts.get(entry.kind().resource());
    boolean own = entry.thread().startsWith(ProfilerThread.PREFIX) || Stacks.isOwn(entry.frames());
    long caller = part == null || entry.size() == 0 || own ? 0 : table.caller(slot, known[slot]);
    if (part != null && caller != 0) {
      LibraryBlock block =
          new LibraryBlock(
              withStacks.getAsBoolean() ? entry : entry.withoutStack(),
              caller,
              nativeFrames.of(caller),
              clock.now());
      if (block.sample.decode(sites)) {
        live.put(slot, block);
        if (block.hasOwnStack) {
          liveWithStack.add(block);
        }
        part.samples().add(block.sample, null);
        if (withStacks.getAsBoolean()) {
          borrowStack(block);
          // The stacks that its code has had may all have gone to blocks that were soon freed.
          if (block.lacksRecentStack()) {
            table.wantStackLike(slot, known[slot]);
          }
        }
        return;
      }
    }
    table.drop(slot, known[slot]);
  }

  private void dropEvicted() {
    live.entrySet()
        .removeIf(
            slot -> {
              LibraryBlock held = slot.getValue();
              boolean gone = held.sample.isEvicted() || !parts.containsKey(held.kind.resource());
              if (gone) {
                table.drop(slot.getKey(), known[slot.getKey()]);
                liveWithStack.remove(held);
                if (held.hasOwnStack && evictedWithStack.size() < MOST_EVICTED_STACKS) {
                  evictedWithStack.put(held.caller, held);
                }
              }
              return gone;
            });
  }

  /**
   * A descriptor can be closed by a bare system call, and a mapping can shrink or stay untouched.
   */
  private void check() {
    hookLibraries(true);
    live.forEach(
        (slot, held) -> {
          if (held.kind == Kind.MAPPING) {
            table.read(slot, known[slot]).ifPresent(entry -> measure(held, entry));
          }
        });
    releaseUnseen(
        held -> held.kind.resource() == Resource.DESCRIPTORS && !table.isOpen((int) held.address));
  }

  private void releaseUnseen(Predicate<LibraryBlock> isGone) {
    for (int slot : new ArrayList<>(live.keySet())) {
      LibraryBlock held = Objects.requireNonNull(live.get(slot));
      if (isGone.test(held)) {
        live.remove(slot);
        table.drop(slot, known[slot]);
        released(held);
      }
    }
  }

  private void measure(LibraryBlock mapping, Entry entry) {
    mapping.size = Math.max(1, entry.size());
    mapping.sample.resize(mapping.size);
    mapping.residentShare =
        (double) table.resident(entry.address(), entry.size()) / (double) mapping.size;
  }

  /** The application has reported this memory itself, and it counts there. */
  void reportedElsewhere(long address, long size) {
    table.forget(address, size);
  }

  /** Estimated bytes from malloc, bytes of mappings that are in memory, and descriptors. */
  record Levels(long blocks, long mappings, long descriptors) {
    static final Levels NONE = new Levels(0, 0, 0);
  }

  Levels levels() {
    double blocks = 0;
    double mappings = 0;
    double descriptors = 0;
    for (LibraryBlock held : live.values()) {
      double weight = held.sample.isEvicted() ? 0 : held.sample.weight();
      if (held.kind == Kind.BLOCK) {
        blocks += weight;
      } else if (held.kind == Kind.MAPPING) {
        mappings += weight * held.residentShare;
      } else {
        descriptors += weight / HookTable.DESCRIPTOR_BYTES;
      }
    }
    return new Levels(Math.round(blocks), Math.round(mappings), Math.round(descriptors));
  }

  double weightBornSince(Resource resource, long time) {
    Part part = parts.get(resource);
    return part == null ? 0 : part.samples().weightBornSince(time);
  }

  /** The samples born until {@code time}. */
  List<Sample> snapshot(long time, CleanedCallers.Collections collections) {
    IdentityHashMap<NativeSample, LibraryBlock> bySample = new IdentityHashMap<>();
    List<LibraryBlock> unplaced = new ArrayList<>();
    for (LibraryBlock held : live.values()) {
      bySample.put(held.sample, held);
      if (!borrowStack(held)) {
        unplaced.add(held);
      }
    }
    // Their neighbours may have a stack by now.
    unplaced.forEach(this::borrowStack);
    List<Sample> samples = new ArrayList<>();
    for (Part part : parts.values()) {
      for (NativeSample sample : part.samples().live()) {
        LibraryBlock held = Objects.requireNonNull(bySample.get(sample));
        if (sample.bornAt() <= time) {
          Sample.Liveness liveness =
              held.javaCaller().isEmpty()
                  ? Sample.Liveness.PROVEN
                  : cleaned.liveness(held.javaCaller(), sample.bornAt(), collections);
          samples.add(sample.toSample(liveness, time, held.residentShare));
        }
      }
    }
    return samples;
  }

  List<Turnover> turnover(long now) {
    List<Turnover> rows = new ArrayList<>();
    parts.values().forEach(part -> rows.addAll(part.samples().turnover(now)));
    return rows;
  }

  NativeTotal total(Resource resource) {
    double count = 0;
    double bytes = 0;
    double committed = 0;
    for (LibraryBlock held : live.values()) {
      if (held.kind.resource() == resource
          && parts.containsKey(resource)
          && !held.sample.isEvicted()) {
        count += held.sample.weight() / (double) held.size;
        bytes += held.sample.weight();
        committed += held.sample.weight() * held.residentShare;
      }
    }
    return new NativeTotal(
        resource.category,
        Math.round(count),
        Math.round(bytes),
        Math.round(committed),
        Emission.UNKNOWN);
  }

  int size() {
    return live.size();
  }

  void close() {
    table.close();
  }
}
