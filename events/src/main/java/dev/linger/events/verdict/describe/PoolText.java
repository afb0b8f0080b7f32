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
        Fingerprint.of(List.of("pool", kind.key())),
        new Suspect.Origin(new Site(category, kind.key(), List.of()), "", List.of(), List.of()),
        Suspect.HeldBy.only(kind.label(), null),
        new Suspect.Size(bytes, bytes, bytes, unknown, false, kind.isCount() ? amount : unknown),
        new Suspect.Trend(
            kind.isCount() ? unknown : Math.round(growth.bytesPerSecond()),
            growth.since(),
            unknown,
            "",
            List.of()),
        new Suspect.Metaspace(0, 0, 0),
        new Suspect.Detection(growth.until(), run.trigger(), List.of(evidence), false));
  }
}
