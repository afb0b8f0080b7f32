package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Sample;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment.Growing;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import dev.linger.events.verdict.describe.Description;
import dev.linger.events.verdict.judge.Finding;
import dev.linger.events.verdict.judge.Findings;
import dev.linger.events.verdict.judge.Growth;
import dev.linger.events.verdict.judge.Ruling;
import dev.linger.events.verdict.measure.Headroom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The findings of one emission, sorted into leaks, undecided growth, and the rest. */
final class Outcome {
  private static final int MOST_LISTED = 10;

  final Findings findings;
  final List<Suspect> suspects = new ArrayList<>();

  /** What is neither a leak nor shown to be none. */
  final List<Growing> undecided = new ArrayList<>();

  /** The fastest of what grows, and is shown not to leak. */
  final List<Growing> harmless = new ArrayList<>();

  /** All that is shown not to leak. */
  final List<Finding> dismissed = new ArrayList<>();

  Outcome(Emission emission) {
    findings = new Findings(emission);
    Headroom headroom = new Headroom(emission);
    List<Finding> fastestFirst = new ArrayList<>(findings.all());
    fastestFirst.sort(
        Comparator.comparingDouble(one -> -one.growth().bytesPerSecond() / one.floor()));
    for (Finding finding : fastestFirst) {
      Growth growth = finding.growth();
      boolean listed =
          harmless.size() < MOST_LISTED
              && growth.bytes() >= finding.floor() * Limits.EARLY
              && growth.bytesPerSecond() > 0;
      if (!growth.shape().isRising() && !listed) {
        dismissed.add(finding);
        continue;
      }
      Suspect suspect = Description.of(finding, emission, headroom);
      Ruling ruling =
          Ruling.on(
              finding,
              suspect.trend().secondsUntilFull(),
              findings.isStartUp(growth, (double) suspect.trend().bytesPerSecond()),
              emission.run());
      switch (ruling.verdict()) {
        case LEAK -> suspects.add(suspect);
        case INCONCLUSIVE -> undecided.add(new Growing(suspect, ruling.reason(), true));
        case HEALTHY -> {
          harmless.add(new Growing(suspect, ruling.reason(), false));
          dismissed.add(finding);
        }
      }
    }
    blameBuffersNotPools(Lists.filter(emission.blocks(), Sample::isLive));
  }

  /** A pool that grows because its buffers are not released is not to blame. The buffers are. */
  private void blameBuffersNotPools(List<Sample> blocks) {
    boolean buffersLeak = Lists.any(suspects, s -> s.site().category() == Category.NETTY_BUFFER);
    // A chunk's bytes are only those that no buffer takes.
    boolean mostlyTaken =
        Estimate.of(Samples.only(blocks, Category.NETTY_BUFFER)).bytes()
            >= Estimate.of(Samples.only(blocks, Category.NETTY_POOL)).bytes();
    for (Suspect pool : Lists.filter(suspects, s -> s.site().category() == Category.NETTY_POOL)) {
      if (buffersLeak || mostlyTaken) {
        suspects.remove(pool);
        undecided.add(
            new Growing(
                pool,
                "Its buffers are in use, but no taker of buffers grows steadily. Run for longer.",
                true));
      }
    }
    undecided.removeIf(
        other -> buffersLeak && other.suspect().site().category() == Category.NETTY_POOL);
  }
}
