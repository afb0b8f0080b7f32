package dev.linger.agent.dump;

import dev.linger.Options;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.Run;
import java.time.Duration;
import java.util.List;

/**
 * What one emission should do.
 *
 * @param cutoff the search's time budget; zero for no search
 * @param collect whether to ask for a collection first
 * @param pinned locals of threads that have ended, held until the search is done
 */
public record Request(
    Run.Trigger trigger,
    Duration cutoff,
    boolean collect,
    boolean emitAll,
    List<LocalProbes.Root> pinned) {

  /** A request as the options ask for it. */
  public static Request of(Run.Trigger trigger, Options options) {
    return new Request(
        trigger,
        options.cutoff(),
        options.gc() == Options.Gc.TRUE && trigger != Run.Trigger.WATCH,
        false,
        List.of());
  }

  public static Request withoutCollection(Duration cutoff, boolean emitAll) {
    return new Request(Run.Trigger.REQUEST, cutoff, false, emitAll, List.of());
  }
}
