package dev.linger.events.verdict.describe;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Holder;
import dev.linger.events.OutOfMemory;
import dev.linger.events.Pool;
import dev.linger.events.Site;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.measure.Account;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Says why a JVM ran out of memory: a pool had filled up, or one allocation was too large. */
public final class Exhaustion {
  private final Emission emission;
  private final OutOfMemory error;
  private final Pool.Kind kind;
  private long level = Emission.UNKNOWN;
  private long limit = Emission.UNKNOWN;

  public Exhaustion(Emission emission, OutOfMemory error) {
    this.emission = emission;
    this.error = error;
    this.kind = poolOf(error.resource().toLowerCase(Locale.ROOT));
    for (Pool pool : Lists.filter(Account.pools(emission), pool -> pool.kind() == kind)) {
      limit = pool.limit();
      for (int i = 0; i < Account.points(pool) && pool.times().get(i) <= error.time(); i++) {
        // The error itself may have released the memory before the last reading.
        level =
            Math.max(
                pool.levels().get(i),
                pool.times().get(i) > error.time() - Limits.SHORTEST_RUN ? level : 0);
      }
    }
  }

  private static Pool.Kind poolOf(String resource) {
    if (resource.contains("metaspace") || resource.contains("class space")) {
      return Pool.Kind.METASPACE;
    }
    if (resource.contains("direct")) {
      return Pool.Kind.DIRECT;
    }
    return resource.contains("thread") ? Pool.Kind.THREADS : Pool.Kind.HEAP;
  }

  public long time() {
    return error.time();
  }

  /** Whether the pool was filling up, so that what grew before the error is to blame. */
  public boolean wasFull() {
    return kind != Pool.Kind.HEAP
        || (limit > 0 && (double) level * Limits.MARGIN >= (double) limit);
  }

  public String sentence() {
    String what =
        "The JVM ran out of memory ("
            + error.resource()
            + ") after "
            + Units.duration(error.time())
            + ".";
    String where =
        error.stack().isEmpty() ? "" : " in " + new Site(Category.HEAP, "", error.stack()).caller();
    if (!wasFull()) {
      return what
          + (level < 0
              ? ""
              : " Shortly before, the heap held only "
                  + Units.bytes((double) level)
                  + " of "
                  + Units.bytes((double) limit)
                  + ".")
          + " A single allocation"
          + where
          + ", or a sudden burst that ended there, exhausted it.";
    }
    List<Holder> holders = kind == Pool.Kind.HEAP ? emission.holders() : List.of();
    String failed = where.isEmpty() ? "" : " The allocation that failed was" + where + ".";
    if (holders.isEmpty()) {
      return what + " The pool \"" + kind.label() + "\" was full." + failed;
    }
    Holder largest = Collections.max(holders, Comparator.comparingLong(Holder::liveBytes));
    return what
        + " The heap was full. Its largest holder is now "
        + largest.name()
        + ", with "
        + Units.bytes((double) largest.liveBytes())
        + "."
        + failed;
  }
}
