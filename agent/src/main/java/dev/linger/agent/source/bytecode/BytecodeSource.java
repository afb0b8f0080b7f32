package dev.linger.agent.source.bytecode;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.host.GcEvent;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.Log;
import dev.linger.agent.source.AllocationSource;
import dev.linger.agent.source.Survivor;
import dev.linger.events.Run;
import dev.linger.hook.HookAllocation;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the hooks: it switches off the points that make only garbage, and wakes them and samples
 * densely when the heap grows by more than the samples explain.
 */
final class BytecodeSource implements AllocationSource {
  private static final long REVIEW_MILLIS = 500;

  /** One very heavy sample must not make the detector of unexplained growth insensitive. */
  private static final double MOST_SAMPLING_ERROR = 1 << 20;

  /** What can grow unnoticed behind quiet points counts as this many samples of the resolution. */
  private static final int SAMPLES_IN_MARGIN = 32;

  private final boolean mayQuiet;
  private final String reason;
  private final HookAllocation.Control hooks;
  private final Instrumentation instrumentation;
  private final AllocationRewriting rewriting;
  private final boolean hookedBeforeMain;
  private final Log log;
  private final Throttle throttle;
  private final QuietPoints quiet;
  private final UnexplainedGrowthDetector unexplainedGrowth = new UnexplainedGrowthDetector();
  private @Nullable DenseSamplingWindow denseWindow;
  private volatile long fellBehindAt = -1;
  private long nextReview;

  /** Makes a source, which says in its status that it runs for this reason. */
  BytecodeSource(
      Options options,
      String reason,
      HookAllocation.Control hooks,
      Instrumentation instrumentation,
      AllocationRewriting rewriting,
      boolean hookedBeforeMain,
      Log log) {
    this.mayQuiet = options.quiet();
    this.reason = reason;
    this.hooks = hooks;
    this.instrumentation = instrumentation;
    this.rewriting = rewriting;
    this.hookedBeforeMain = hookedBeforeMain;
    this.log = log;
    throttle = new Throttle(options.interval(), Runtime.getRuntime().maxMemory());
    quiet = new QuietPoints(hooks::flip);
  }

  @Override
  public void connect(Sink sink, Clock clock) {
    hooks.connect(new Countdowns(hooks.countdowns(), instrumentation, clock, throttle, sink));
  }

  @Override
  public void enable(boolean on) {
    hooks.sample(on);
  }

  @Override
  public void steer(
      long now, @Nullable GcEvent collection, Iterable<? extends Survivor> survivors) {
    if (denseWindow != null && !denseWindow.staysOpen(now, survivors)) {
      unexplainedGrowth.reset(
          weightBornSince(denseWindow.start(), survivors) >= DenseSamplingWindow.NOTABLE_BYTES);
      denseWindow = null;
    }
    boolean unexplained =
        collection != null
            ? unexplainedGrowth.afterCollection(
                now, collection.after(), weightBornSince(0, survivors), recentError(now, survivors))
            : unexplainedGrowth.betweenCollections(now, HeapRoom.used(), throttle.bytesPerSecond())
                && quiet.count() > 0;
    if (unexplained && denseWindow == null) {
      log.debug(
          "the heap grows more than the samples explain; waking " + quiet.count() + " switches");
      fellBehindAt = quiet.count() > 0 ? now : fellBehindAt;
      denseWindow = new DenseSamplingWindow(now, quiet);
    }
    throttle.update(now, denseWindow != null);
    if (now >= nextReview) {
      nextReview = now + REVIEW_MILLIS;
      int before = quiet.count();
      if (mayQuiet && denseWindow == null) {
        quiet.review(now, throttle, survivors);
      }
      if (quiet.count() > before) {
        unexplainedGrowth.expectMoreUnsampled();
      }
      if (quiet.count() != before) {
        log.debug(quiet.count() + " switches are quiet after " + now + " ms");
      }
    }
  }

  private static double weightBornSince(long time, Iterable<? extends Survivor> survivors) {
    double weight = 0;
    for (Survivor sample : survivors) {
      weight += sample.bornAt() >= time ? sample.weight() : 0;
    }
    return weight;
  }

  /** The standard error of the weight that has entered the queue in the last few seconds. */
  private static double recentError(long now, Iterable<? extends Survivor> survivors) {
    double variance = 0;
    for (Survivor sample : survivors) {
      variance +=
          now - sample.bornAt() < DenseSamplingWindow.MILLIS
              ? sample.weight() * sample.weight()
              : 0;
    }
    return Math.min(Math.sqrt(variance), MOST_SAMPLING_ERROR);
  }

  @Override
  public void survived(int point, long now) {
    throttle.survived(point, now);
  }

  @Override
  public void diedYoung(int point) {
    quiet.diedYoung(point);
  }

  @Override
  public void searched() {
    unexplainedGrowth.afterSearch();
  }

  @Override
  public boolean fellBehindSince(long time) {
    return fellBehindAt > time;
  }

  @Override
  public boolean missedSome(int point) {
    return quiet.wasEverQuiet(point);
  }

  @Override
  public Status status() {
    int off = quiet.count();
    double hidden = off == 0 ? 0 : unexplainedGrowth.margin() / SAMPLES_IN_MARGIN;
    return new Status(
        Run.Source.BYTECODE, reason, Math.max(throttle.interval(), hidden), off, blindSpots());
  }

  private List<String> blindSpots() {
    List<String> spots = new ArrayList<>();
    if (!hookedBeforeMain) {
      spots.add(
          "A method that was running when it got its hooks is not sampled until it is called again.");
    }
    if (rewriting.skippedMethods() > 0) {
      spots.add("Methods that are too large to take hooks: " + rewriting.skippedMethods() + ".");
    }
    if (quiet.count() > 0) {
      spots.add(
          "Hot hook points that made only garbage, and are off until the heap grows: "
              + quiet.count()
              + ".");
    }
    return spots;
  }

  @Override
  public void close() {
    hooks.sample(false);
    hooks.connect(null);
    quiet.wake(0, point -> true);
  }
}
