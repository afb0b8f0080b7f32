package dev.linger.events.verdict;

import dev.linger.events.Emission;
import dev.linger.events.HeapTotal;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment.Growing;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.describe.Exhaustion;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the last searches saw before the program's end released it, or before the lack of memory
 * stopped it. Neither is evidence of health.
 */
final class Ending {
  /** How many moments of a run's ending are looked at. */
  private static final int LOOKS = 4;

  final List<Suspect> suspects = new ArrayList<>();
  final List<Growing> undecided = new ArrayList<>();

  private final Emission emission;
  private final TreeSet<Long> searches;

  Ending(Emission emission, List<Suspect> standing, Optional<Exhaustion> exhaustion) {
    this.emission = emission;
    searches = new TreeSet<>(Lists.map(emission.heapTotals(), HeapTotal::time));
    // Format version 1 has no other trace of its searches.
    searches.addAll(Lists.map(emission.findings(), s -> s.detection().foundAt()));
    if (standing.isEmpty() && exhaustion.filter(Exhaustion::wasFull).isPresent()) {
      // A heap can fill between two searches, and the samples alone then show how.
      long end = exhaustion.orElseThrow().time();
      List<Long> times = new ArrayList<>(searchesBefore(end, Limits.ENDING));
      for (int i = 1; i < LOOKS; i++) {
        times.add(before(end, i * Limits.ENDING));
      }
      for (long time : times) {
        if (suspects.addAll(at(time).suspects)) {
          return;
        }
      }
    }
    if (emission.run().trigger() == Run.Trigger.EXIT) {
      List<Long> times = searchesBefore(emission.run().elapsed(), Limits.ENDING / LOOKS);
      for (int i = 0;
          i < times.size() && suspects.isEmpty() && (i == 0 || hasShrunkSince(times.get(i)));
          i++) {
        addReleased(times.get(i), standing);
      }
    }
  }

  private List<Long> searchesBefore(long end, double stride) {
    Set<Long> times = new LinkedHashSet<>();
    for (int i = 0; i < LOOKS; i++) {
      Optional.ofNullable(searches.lower(before(end, i * stride))).ifPresent(times::add);
    }
    return List.copyOf(times);
  }

  private static long before(long end, double share) {
    return Math.round((double) end * (1 - share));
  }

  private Outcome at(long time) {
    return new Outcome(new Period(Emission.UNKNOWN, time).of(emission));
  }

  /** A search in the first half of a run cannot show that a leak went on. */
  private void addReleased(long time, List<Suspect> standing) {
    Outcome then = at(time);
    List<Suspect> growth = new ArrayList<>(then.suspects);
    boolean recent = time * Limits.MARGIN >= emission.run().elapsed();
    if (!recent) {
      growth.addAll(Lists.map(then.undecided, Growing::suspect));
    }
    for (Suspect gone : Lists.filter(growth, one -> !isAmong(standing, one) && isReleased(one))) {
      if (recent) {
        suspects.add(gone);
      } else {
        undecided.add(
            new Growing(
                gone,
                "That was at the last search before the exit released it. Set dump-every to a tenth of the run.",
                true));
      }
    }
  }

  private boolean hasShrunkSince(long time) {
    List<HeapTotal> totals = Lists.filter(emission.heapTotals(), total -> total.time() >= time);
    return !totals.isEmpty()
        && totals.get(0).liveBytes() - totals.get(totals.size() - 1).liveBytes()
            >= Limits.SMALLEST_GROWTH;
  }

  /**
   * Whether most of what a leak's sites had when it was found has gone, and nothing replaces it.
   */
  boolean isReleased(Suspect found) {
    List<Sample> left =
        Lists.filter(
            emission.samples(),
            s ->
                s.isLive()
                    && (s.site().equals(found.site())
                        || found.origin().sites().contains(s.site())));
    boolean held =
        Lists.any(
            emission.holders(),
            holder ->
                holder.name().equals(found.holder())
                    && holder.liveBytes() * Limits.MARGIN >= found.liveBytes());
    return !held && Estimate.of(left).bytes() * Limits.MARGIN < (double) found.liveBytes();
  }

  static boolean isAmong(List<Suspect> suspects, Suspect one) {
    return Lists.any(
        suspects,
        other ->
            one.fingerprint().equals(other.fingerprint())
                || (!one.site().stack().isEmpty() && one.site().equals(other.site())));
  }
}
