package dev.linger.events.verdict.describe;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Pool;
import dev.linger.events.Run;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.common.Fingerprint;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.judge.Balance;
import dev.linger.events.verdict.judge.Growth;
import java.util.List;

/** The words for a pool's growth that no finding accounts for. */
public final class PoolText {
  private static final String TRACK = " Try -XX:NativeMemoryTracking=summary for the JVM's own.";

  private PoolText() {}

  /** What it may be, and what to do. */
  public static String advice(Balance.Rest rest) {
    if (rest.spread()) {
      return "It is spread over many holders, none of which grows enough by itself. Run for another "
          + Units.duration(rest.growth().millis())
          + ".";
    }
    return switch (rest.kind()) {
      case HEAP ->
          "No sample explains it. It may come from excluded classes, from native code, or from a"
              + " method that was already running when Linger started.";
      case METASPACE ->
          "The classes that Java code defined do not explain it. Native code may define classes,"
              + " or an agent may redefine them.";
      case MALLOC -> "No site explains it, and it is in use, so it is not fragmentation." + TRACK;
      case MALLOC_FREE ->
          "What malloc keeps free grew by "
              + Units.bytes(rest.growth().bytes())
              + ". This is fragmentation and not a leak. Try MALLOC_ARENA_MAX=2, -XX:TrimNativeHeapInterval or another allocator.";
      case PROCESS -> "Neither the JVM's pools nor tracked native memory explain it." + TRACK;
      default -> "No site explains it.";
    };
  }

  /** The growth in the shape of a suspect, whose holder is the pool's name. */
  public static Suspect describe(Balance.Rest rest, Run run) {
    Pool.Kind kind = rest.kind();
    Growth growth = rest.growth();
    Category category =
        switch (kind) {
          case HEAP -> Category.HEAP;
          case METASPACE -> Category.CLASSES;
          case DIRECT -> Category.DIRECT_BUFFER;
          case MALLOC -> Category.MALLOC;
          case THREADS -> Category.THREAD_STACK;
          case DESCRIPTORS -> Category.DESCRIPTOR;
          default -> Category.OTHER;
        };
    long unknown = Emission.UNKNOWN;
    long amount = Math.round(growth.bytes());
    long bytes = kind.isCount() ? unknown : amount;
    String evidence =
        "The pool \""
            + kind.label()
            + "\" grew by "
            + (kind.isCount() ? Long.toString(amount) : Units.bytes(growth.bytes()))
            + " in the last "
            + Units.duration(growth.until() - growth.since())
            + ".";
    return new Suspect(
        new Site(category, kind.key(), List.of()),
        null,
        Fingerprint.of(List.of("pool", kind.key())),
        bytes,
        bytes,
        bytes,
        unknown,
        false,
        kind.isCount() ? unknown : Math.round(growth.bytesPerSecond()),
        unknown,
        "",
        0,
        0,
        0,
        growth.since(),
        growth.until(),
        run.trigger(),
        List.of(evidence),
        List.of(),
        false,
        kind.label(),
        List.of(),
        unknown,
        kind.isCount() ? amount : unknown,
        "",
        unknown,
        List.of(),
        List.of(),
        List.of());
  }
}
