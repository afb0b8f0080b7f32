package dev.linger.events.verdict;

import dev.linger.events.Emission;
import dev.linger.events.HeapTotal;
import dev.linger.events.OwnCode;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment.Growing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/**
 * Gives the verdict. The agent and the command line both call {@link #assess}.
 *
 * <p>It is {@code leak} if a holder passes the test for {@link Growth}, and {@code healthy} only if
 * every holder and pool is shown not to. Whatever is left in doubt makes it {@code inconclusive}.
 */
public final class Assessor {
  /** A shorter run is all start-up, unless memory is already running out. */
  public static final long SHORTEST_RUN = Model.SHORTEST_RUN;

  /** Growth below this, or below a hundredth of the live heap, is never called a leak. */
  public static final long SMALLEST_LEAK = (long) Model.SMALLEST_GROWTH;

  /** Steady growth of this many samples passes the test, with some to spare for chance. */
  public static final int FEWEST_SAMPLES = 32;

  /** A JVM that is out of memory slows down, so the leak may show only in an earlier inspection. */
  private static final int INSPECTIONS_BEFORE_ERROR = 4;

  private final Emission emission;
  private final Run run;
  private final Evidence evidence;
  private final long start;

  private Assessor(Emission emission) {
    this.emission = emission;
    this.run = emission.run();
    this.evidence = new Evidence(emission);
    this.start = Math.max(0, run.warmup());
  }

  public static Assessment assess(Emission emission) {
    return new Assessor(emission).assess();
  }

  private Assessment assess() {
    Optional<Exhaustion> exhaustion =
        Lists.first(emission.outOfMemory()).map(error -> new Exhaustion(emission, error));
    List<String> doubts = new ArrayList<>();
    exhaustion.ifPresent(error -> doubts.add(error.sentence()));
    if (run.elapsed() - start < SHORTEST_RUN) {
      doubts.add(tooShort());
      if (run.trigger() != Run.Trigger.PRESSURE && exhaustion.isEmpty()) {
        return new Assessment(
            Verdict.INCONCLUSIVE, detectable(), doubts, List.of(), List.of(), List.of());
      }
    }
    Leaks leaks = new Leaks(evidence);
    Balance balance = new Balance(evidence, leaks.settled);
    List<Suspect> suspects = new ArrayList<>(leaks.suspects);
    suspects.addAll(endedEarly(leaks, exhaustion));
    suspects.sort(Comparator.comparingLong(Suspect::liveBytes).reversed());
    List<Growing> undecided =
        Lists.filter(leaks.undecided, other -> !isAmong(suspects, other.suspect()));
    undecided.forEach(other -> doubts.add(subject(other.suspect()) + " " + other.reason()));
    balance.unexplained.forEach(
        pool -> doubts.add(pool.suspect().evidence().get(0) + " " + pool.reason()));
    long floor = Math.max(detectable(), Math.round(leaks.largestDismissed()));
    if (doubts.isEmpty() && suspects.isEmpty()) {
      blindness(floor).ifPresent(doubts::add);
    }

    List<Growing> growing = new ArrayList<>(undecided);
    growing.addAll(balance.unexplained);
    growing.addAll(Lists.filter(leaks.harmless, other -> !isAmong(suspects, other.suspect())));
    growing.sort(Comparator.comparingLong(other -> -other.suspect().growthBytesPerSecond()));
    List<String> notes = new ArrayList<>(leaks.notes);
    notes.addAll(balance.notes);
    List<Suspect> earlier =
        Lists.filter(emission.findings(), found -> !isAmong(suspects, found) && isReleased(found));
    Verdict verdict =
        !suspects.isEmpty()
            ? Verdict.LEAK
            : doubts.isEmpty() ? Verdict.HEALTHY : Verdict.INCONCLUSIVE;
    List<String> reasons = verdict == Verdict.HEALTHY ? List.of(proof(floor, balance)) : doubts;
    if (verdict == Verdict.LEAK && run.elapsed() - start < SHORTEST_RUN) {
      reasons = Lists.filter(doubts, doubt -> !doubt.equals(tooShort()));
    }
    return new Assessment(verdict, floor, reasons, notes, suspects, earlier, growing);
  }

  /**
   * The leaks that the last inspections saw before the program's end released them, or before the
   * lack of memory stopped them. Neither is evidence of health.
   */
  private List<Suspect> endedEarly(Leaks now, Optional<Exhaustion> exhaustion) {
    TreeSet<Long> inspections = new TreeSet<>(Lists.map(emission.heapTotals(), HeapTotal::time));
    // Format version 1 has no other trace of its inspections.
    inspections.addAll(Lists.map(emission.findings(), Suspect::foundAt));
    if (exhaustion.filter(Exhaustion::wasFull).isPresent() && now.suspects.isEmpty()) {
      Long time = exhaustion.get().time();
      for (int i = 0;
          i < INSPECTIONS_BEFORE_ERROR && (time = inspections.lower(time)) != null;
          i++) {
        List<Suspect> then = suspectsAt(time);
        if (!then.isEmpty()) {
          return then;
        }
      }
    }
    Long last = inspections.lower(run.elapsed());
    if (run.trigger() != Run.Trigger.EXIT || last == null || last * Model.MARGIN < run.elapsed()) {
      return List.of();
    }
    return Lists.filter(suspectsAt(last), then -> !isAmong(now.suspects, then) && isReleased(then));
  }

  private List<Suspect> suspectsAt(long time) {
    return new Leaks(new Evidence(new Period(Emission.UNKNOWN, time).of(emission))).suspects;
  }

  /**
   * Whether most of what a leak's sites had when it was found has gone, and nothing replaces it.
   */
  private boolean isReleased(Suspect found) {
    List<Sample> left =
        Lists.filter(
            emission.samples(),
            s -> s.isLive() && (s.site().equals(found.site()) || found.sites().contains(s.site())));
    boolean held =
        Lists.any(
            emission.holders(),
            holder ->
                holder.name().equals(found.holder())
                    && holder.liveBytes() * Model.MARGIN >= found.liveBytes());
    return !held && Estimate.of(left).bytes() * Model.MARGIN < (double) found.liveBytes();
  }

  private static boolean isAmong(List<Suspect> suspects, Suspect one) {
    return Lists.any(
        suspects,
        other -> one.fingerprint().equals(other.fingerprint()) || one.site().equals(other.site()));
  }

  private String subject(Suspect suspect) {
    return LeakText.title(suspect, new OwnCode(run.packages())) + ", still growing.";
  }

  private String tooShort() {
    return "The run is too short: "
        + Units.duration(Math.max(0, run.elapsed() - start))
        + (start > 0 ? " after the warm-up" : "")
        + ", and a verdict needs "
        + Units.duration(SHORTEST_RUN)
        + ".";
  }

  /**
   * The least growth that would have passed the test. Searches see what is too fine for samples.
   */
  private long detectable() {
    long sampled =
        evidence.searches.cover(start, run.elapsed()) ? 0 : FEWEST_SAMPLES * run.resolution();
    return Math.max(Math.round(evidence.floor), sampled);
  }

  /** What keeps a lack of growth from meaning anything. */
  private Optional<String> blindness(long floor) {
    if (evidence.observationsAt(Long.MAX_VALUE) == 0) {
      return Optional.of(
          "No collection or complete root search has looked at the samples. Dump with gc=true.");
    }
    if (run.maxHeap() > 0 && detectable() > run.maxHeap() / 4) {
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
        + Units.duration(run.elapsed() - start)
        + ", and no pool by "
        + Units.bytes(balance.floor())
        + " more than its holders explain, judged from "
        + Lists.filter(emission.samples(), Sample::isLive).size()
        + " live samples and "
        + Math.round(evidence.observationsAt(Long.MAX_VALUE))
        + " collections and root searches.";
  }
}
