package dev.linger.analyzer.model;

import dev.linger.events.Cost;
import dev.linger.events.Distribution;
import dev.linger.events.Emission;
import dev.linger.events.Explanation;
import dev.linger.events.Generation;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.NativeTotal;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.verdict.Assessment;
import dev.linger.events.verdict.Assessor;
import dev.linger.events.verdict.measure.Account;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One JVM at its latest dump. It keeps no live samples, so that a fleet's worth fits in memory.
 *
 * @param name the file that it came from
 * @param garbage the garbage history, the latest death first
 * @param ages what is alive in each of {@link #AGE_BANDS} equal parts of the run, youngest first:
 *     bytes, or samples for {@link Sampler#JDK}
 * @param holders what the latest search found to hold the heap, the largest first
 * @param heapTotal all that this search found, if there was one
 * @param addedAt by fingerprint, the stacks that put entries into the holders that grow
 */
public record Instance(
    String name,
    Sampler sampler,
    Run run,
    Assessment assessment,
    List<LiveSite> sites,
    List<Generation> generations,
    List<NativeTotal> nativeTotals,
    List<Distribution> distributions,
    List<Sample> garbage,
    List<Long> ages,
    List<Holder> holders,
    Optional<HeapTotal> heapTotal,
    List<Account> pools,
    List<Cost> costs,
    Explanation explanation,
    Map<String, List<String>> addedAt) {

  public static final int AGE_BANDS = 24;

  /** Who took the samples. */
  public enum Sampler {
    LINGER,
    /** The JDK's own old-object sampler, whose samples have no weights. */
    JDK
  }

  public static Instance of(String name, Emission emission) {
    Assessment assessment = Assessor.assess(emission);
    return new Instance(
        name,
        Sampler.LINGER,
        emission.run(),
        assessment,
        SiteTotal.of(emission).stream().map(LiveSite::of).toList(),
        emission.generations(),
        emission.nativeTotals(),
        emission.distributions(),
        emission.garbage().stream()
            .sorted(Comparator.comparingLong(Sample::goneAt).reversed())
            .toList(),
        ages(emission.samples(), emission.run().elapsed()),
        emission.holders().stream()
            .sorted(Comparator.comparingLong(Holder::liveBytes).reversed())
            .toList(),
        emission.heapTotal(),
        Account.of(emission),
        emission.costs(),
        emission.explanation(),
        AddingStacks.of(emission, assessment));
  }

  private static List<Long> ages(List<Sample> samples, long now) {
    long[] bands = new long[AGE_BANDS];
    for (Sample sample : samples) {
      if (sample.isLive()) {
        bands[ageBand(now - sample.bornAt(), now)] +=
            Math.round(sample.weight() * sample.residentShare());
      }
    }
    return Arrays.stream(bands).boxed().toList();
  }

  /** The band that an age falls into, in a run of the given length. */
  public static int ageBand(long age, long elapsed) {
    return (int) Math.max(0, Math.min(AGE_BANDS - 1, age * AGE_BANDS / Math.max(1, elapsed)));
  }

  /** When the dump was made, in milliseconds since the epoch. */
  public long dumpedAt() {
    return run.timeline().epochMillis(run.elapsed());
  }
}
