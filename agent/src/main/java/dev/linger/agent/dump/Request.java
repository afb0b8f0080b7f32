package dev.linger.agent.dump;

import dev.linger.Options;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.Run;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one emission should do.
 *
 * @param cutoff the search's time budget; zero for no search
 * @param collect whether to ask for a collection first
 * @param ending present at exit
 */
public record Request(
    Run.Trigger trigger,
    Duration cutoff,
    boolean collect,
    boolean emitAll,
    @Nullable Ending ending) {

  /**
   * The moment at which the JVM began to exit, and the locals that ended threads held until then.
   */
  public record Ending(long time, List<LocalProbes.Root> locals) {}

  List<LocalProbes.Root> pinned() {
    return ending == null ? List.of() : ending.locals();
  }

  /** A request as the options ask for it. */
  public static Request of(Run.Trigger trigger, Options options) {
    return new Request(
        trigger,
        options.cutoff(),
        options.gc() == Options.Gc.TRUE && trigger != Run.Trigger.WATCH,
        false,
        null);
  }

  public static Request withoutCollection(Duration cutoff, boolean emitAll) {
    return new Request(Run.Trigger.REQUEST, cutoff, false, emitAll, null);
  }
}
