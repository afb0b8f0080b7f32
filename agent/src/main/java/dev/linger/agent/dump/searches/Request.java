package dev.linger.agent.dump.searches;

import dev.linger.Options;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.Run;
import dev.linger.events.heap.walk.Questions;
import java.time.Duration;
import java.util.List;

/**
 * What one emission should do.
 *
 * @param cutoff the search's time budget; zero for no search
 * @param collect whether to ask for a collection first
 * @param time the moment that it describes, or -1 for when it begins
 * @param locals what the thread that waits for it holds, or at exit what ended threads held last
 */
public record Request(
    Run.Trigger trigger,
    Duration cutoff,
    boolean collect,
    boolean emitAll,
    long time,
    List<LocalProbes.Root> locals,
    Questions questions) {

  /** A request as the options ask for it. */
  public static Request of(Run.Trigger trigger, Options options) {
    boolean collect = options.gc() == Options.Gc.TRUE && trigger != Run.Trigger.WATCH;
    return new Request(trigger, options.cutoff(), collect, false, -1, List.of(), Questions.USUAL);
  }

  public static final Request CHECKPOINT =
      new Request(
          Run.Trigger.CHECKPOINT, Duration.ZERO, false, false, -1, List.of(), Questions.NONE);

  /** Whether somebody waits for it, so that it is tried even in a heap that has no room. */
  public boolean isAwaited() {
    return trigger == Run.Trigger.REQUEST || trigger == Run.Trigger.EXIT;
  }

  public static Request withoutCollection(Duration cutoff, boolean emitAll) {
    return new Request(Run.Trigger.REQUEST, cutoff, false, emitAll, -1, List.of(), Questions.USUAL);
  }

  public Request withLocals(List<LocalProbes.Root> held) {
    return new Request(trigger, cutoff, collect, emitAll, time, held, questions);
  }

  public Request asking(Questions asked) {
    return new Request(trigger, cutoff, collect, emitAll, time, locals, asked);
  }
}
