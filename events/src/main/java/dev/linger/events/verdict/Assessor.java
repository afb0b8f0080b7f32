package dev.linger.events.verdict;

import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.OwnCode;
import dev.linger.events.Pool;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment.Growing;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.describe.Description;
import dev.linger.events.verdict.describe.Exhaustion;
import dev.linger.events.verdict.describe.LeakText;
import dev.linger.events.verdict.describe.PoolText;
import dev.linger.events.verdict.judge.Balance;
import dev.linger.events.verdict.judge.Findings;
import dev.linger.events.verdict.judge.Verdict;
import dev.linger.events.verdict.measure.Headroom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Gives the verdict. The agent and the command line both call {@link #assess}.
 *
 * <p>It is {@code leak} if a finding passes the test for growth, and {@code healthy} only if every
 * finding and pool is shown not to. Whatever is left in doubt makes it {@code inconclusive}.
 */
public final class Assessor {
  private final Emission emission;
  private final Run run;
  private final long judged;

  private Assessor(Emission emission) {
    this.emission = emission;
    this.run = emission.run();
    this.judged = Math.max(0, run.elapsed() - Math.max(0, run.timeline().warmup()));
  }

  public static Assessment assess(Emission emission) {
    return new Assessor(emission).assess();
  }

  private Assessment assess() {
    Optional<Exhaustion> exhaustion =
        Lists.first(emission.outOfMemory()).map(error -> new Exhaustion(emission, error));
    long floor = Findings.floor(emission);
    boolean tooShort = judged < Limits.SHORTEST_RUN;
    if (tooShort && run.trigger() != Run.Trigger.PRESSURE && exhaustion.isEmpty()) {
      return new Assessment(
          Verdict.INCONCLUSIVE,
          floor,
          List.of(tooShort()),
          List.of(),
          List.of(),
          List.of(),
          List.of());
    }
    Outcome now = new Outcome(emission);
    List<Suspect> suspects = new ArrayList<>(now.suspects);
    Ending ending = new Ending(emission, now.suspects, exhaustion);
    suspects.addAll(ending.suspects);
    suspects.sort(Comparator.comparingLong(Suspect::liveBytes).reversed());

    List<String> doubts = new ArrayList<>();
    List<String> notes = new ArrayList<>(softNotes(now));
    exhaustion.ifPresent(error -> doubts.add(error.sentence()));
    if (tooShort && suspects.isEmpty()) {
      doubts.add(tooShort());
    }
    List<Growing> growing = new ArrayList<>(now.undecided);
    growing.addAll(ending.undecided);
    growing.removeIf(other -> Ending.isAmong(suspects, other.suspect()));
    for (Growing other : growing) {
      doubts.add(
          LeakText.title(other.suspect(), new OwnCode(run.packages()))
              + ", still growing. "
              + other.reason());
    }
    Balance balance = new Balance(emission, now.findings);
    for (Balance.Rest rest : balance.rests(now.dismissed)) {
      if (rest.kind() == Pool.Kind.MALLOC_FREE) {
        notes.add(PoolText.advice(rest));
      } else {
        Suspect pool = PoolText.describe(rest, run);
        growing.add(new Growing(pool, PoolText.advice(rest), true));
        doubts.add(pool.detection().evidence().get(0) + " " + PoolText.advice(rest));
      }
    }
    if (doubts.isEmpty() && suspects.isEmpty()) {
      blindness(floor).ifPresent(doubts::add);
    }
    growing.addAll(Lists.filter(now.harmless, other -> !Ending.isAmong(suspects, other.suspect())));
    growing.sort(Comparator.comparingLong(other -> -other.suspect().trend().bytesPerSecond()));

    Verdict verdict =
        !suspects.isEmpty()
            ? Verdict.LEAK
            : doubts.isEmpty() ? Verdict.HEALTHY : Verdict.INCONCLUSIVE;
    return new Assessment(
        verdict,
        floor,
        verdict == Verdict.HEALTHY ? List.of(proof(floor, balance)) : doubts,
        notes,
        suspects,
        Lists.filter(
            emission.findings(),
            found -> !Ending.isAmong(suspects, found) && ending.isReleased(found)),
        growing);
  }

  private List<String> softNotes(Outcome now) {
    return Lists.map(
        Lists.filter(
            now.dismissed, one -> one.holding().key().soft() && one.growth().shape().isEven()),
        one ->
            "Only soft references hold a growing "
                + Units.bytes(one.growth().bytes())
                + " from "
                + Description.of(one, emission, new Headroom(emission)).site().caller()
                + ". The JVM frees it before it runs out of memory.");
  }

  private String tooShort() {
    return "The run is too short: "
        + Units.duration(judged)
        + (run.timeline().warmup() > 0 ? " after the warm-up" : "")
        + ", and a verdict needs "
        + Units.duration(Limits.SHORTEST_RUN)
        + ".";
  }

  private long observations() {
    List<Generation> points = emission.generations();
    return points.isEmpty() ? 0 : points.get(points.size() - 1).observations();
  }

  /** What keeps a lack of growth from meaning anything. */
  private Optional<String> blindness(long floor) {
    if (observations() == 0) {
      return Optional.of(
          "No collection or complete root search has looked at the samples. Dump with gc=true.");
    }
    if (run.limits().maxHeap() > 0 && floor > run.limits().maxHeap() / 4) {
      return Optional.of(
          "There are too few samples to find a leak under "
              + Units.bytes((double) floor)
              + ". Raise samples or lower interval.");
    }
    return Optional.empty();
  }

  private String proof(long floor, Balance balance) {
    return "No holder grew steadily by more than "
        + Units.bytes((double) floor)
        + " in "
        + Units.duration(judged)
        + ", and no pool by "
        + Units.bytes(balance.floor())
        + " more than its holders explain, judged from "
        + Lists.filter(emission.samples(), Sample::isLive).size()
        + " live samples and "
        + observations()
        + " collections and root searches.";
  }
}
