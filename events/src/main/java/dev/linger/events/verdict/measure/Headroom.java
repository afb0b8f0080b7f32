package dev.linger.events.verdict.measure;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Pool;
import dev.linger.events.Run;
import dev.linger.events.verdict.common.Lists;
import java.util.List;

/** How much room each kind of memory has left. */
public final class Headroom {
  private final Run run;
  private final Generation latest;
  private final Generation halfway;
  private final long direct;
  private final Room descriptors;
  private final double descriptorBytes;

  public Headroom(Emission emission) {
    List<Generation> generations = emission.generations();
    this.run = emission.run();
    this.latest =
        generations.isEmpty()
            ? new Generation(0, 0, 0, -1, 0, -1, -1, -1, -1, -1, -1, -1)
            : generations.get(generations.size() - 1);
    this.halfway =
        Lists.first(generations, point -> point.time() * 2 >= latest.time()).orElse(latest);
    this.direct =
        Math.round(
            Lists.sum(
                emission.nativeTotals(),
                total ->
                    total.category() == Category.DIRECT_BUFFER
                            || total.category() == Category.NETTY_POOL
                        ? (double) total.committed()
                        : 0));
    this.descriptors =
        Lists.first(emission.pools(), pool -> pool.kind() == Pool.Kind.DESCRIPTORS)
            .map(pool -> new Room("descriptors", pool.limit(), pool.level()))
            .orElse(Room.ENDLESS);
    this.descriptorBytes =
        Lists.first(emission.blocks(), sample -> sample.site().category() == Category.DESCRIPTOR)
            .map(sample -> (double) sample.size())
            .orElse(1.0);
  }

  private record Room(String name, long limit, long used) {
    static final Room ENDLESS = new Room("", Emission.UNKNOWN, Emission.UNKNOWN);

    long left() {
      return limit < 0 || used < 0 ? Long.MAX_VALUE : Math.max(0, limit - used);
    }
  }

  /** Names the limit that this category reaches first, or is empty if it has none. */
  public String limit(Category category) {
    Room room = room(category);
    return room.left() == Long.MAX_VALUE ? "" : room.name();
  }

  public long secondsUntilFull(Category category, double bytesPerSecond) {
    Room room = room(category);
    long left = room.left();
    double committed = (double) (latest.committedMetaspace() - halfway.committedMetaspace());
    if (room.name().equals("metaspace") && committed > 0) {
      // Small loaders commit several times what their classes use, which only the gauge shows.
      bytesPerSecond =
          Math.max(
              bytesPerSecond,
              committed * 1000 / (double) Math.max(1, latest.time() - halfway.time()));
    }
    double unit = category == Category.DESCRIPTOR ? descriptorBytes : 1;
    return left == Long.MAX_VALUE || bytesPerSecond <= 0
        ? Emission.UNKNOWN
        : Math.round((double) left * unit / bytesPerSecond);
  }

  private Room room(Category category) {
    Room container = new Room("container", run.limits().memoryLimit(), latest.resident());
    Room own =
        switch (category) {
          case HEAP -> new Room("heap", run.limits().maxHeap(), latest.heapAfterCollection());
          case DESCRIPTOR -> descriptors;
          // The kernel takes a file's pages back before a container runs out.
          case MAPPED_FILE -> Room.ENDLESS;
          case CLASS_LOADER, CLASSES ->
              new Room(
                  "metaspace",
                  run.limits().maxMetaspace(),
                  Math.max(latest.metaspace(), latest.committedMetaspace()));
          case DIRECT_BUFFER, NETTY_BUFFER, NETTY_POOL ->
              new Room("direct memory", run.limits().maxDirectMemory(), direct);
          default -> container;
        };
    boolean ownOnly =
        category == Category.HEAP
            || category == Category.DESCRIPTOR
            || category == Category.MAPPED_FILE;
    return ownOnly || own.left() <= container.left() ? own : container;
  }
}
