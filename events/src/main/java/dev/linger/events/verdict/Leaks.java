package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Sample;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment.Growing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Sorts the holders of one emission into leaks, undecided growth, and the rest. */
final class Leaks {
  /** A rise that is less sure than this many standard errors is not worth listing. */
  private static final double LISTED_ERRORS = 2;

  private static final int MOST_LISTED = 10;

  final List<Suspect> suspects = new ArrayList<>();

  /** What is neither a leak nor shown to be none. */
  final List<Growing> undecided = new ArrayList<>();

  /** What grows, and is shown not to leak. */
  final List<Growing> harmless = new ArrayList<>();

  /** The holders that show no growth that goes on. */
  final List<Candidate> settled = new ArrayList<>();

  final List<String> notes = new ArrayList<>();

  private final Evidence evidence;
  private final Headroom headroom;

  Leaks(Evidence evidence) {
    this.evidence = evidence;
    this.headroom = new Headroom(evidence.emission);
    List<Leak> rising = new ArrayList<>();
    for (Candidate candidate : evidence.candidates()) {
      if (!candidate.growth().shape().isRising()) {
        settled.add(candidate);
      } else {
        Leak.of(candidate, evidence).ifPresent(rising::add);
      }
    }
    merge(rising);
    rising.forEach(this::rule);
    blameBuffersNotPools();
    listSettled();
  }

  /** Holders of the same memory are one leak, which the surest and then the largest leads. */
  private void merge(List<Leak> rising) {
    rising.sort(
        Comparator.comparing((Leak leak) -> leak.candidate().growth().shape())
            .thenComparingDouble(Leak::bytes)
            .reversed());
    for (int i = rising.size() - 1; i > 0; i--) {
      Optional<Leak> larger = Lists.first(rising.subList(0, i), rising.get(i)::isSameAs);
      if (larger.isPresent()) {
        larger.get().absorb(rising.remove(i));
      }
    }
    for (Leak leak : rising) {
      settled.removeIf(leak::absorbIfSharing);
    }
  }

  private void rule(Leak leak) {
    Candidate candidate = leak.candidate();
    Suspect suspect = LeakDescription.of(leak, evidence, headroom);
    Ruling ruling =
        Ruling.on(
            leak.growth(), candidate.floor(), suspect.secondsUntilFull(), evidence.emission.run());
    if (candidate.key().soft()) {
      notes.add(
          "Only soft references hold a growing "
              + Units.bytes(candidate.growth().bytes())
              + " from "
              + suspect.site().caller()
              + ". The JVM frees it before it runs out of memory.");
      ruling = Ruling.healthy("Only soft references hold it.");
    } else if (!evidence.isProven(candidate)) {
      ruling =
          Ruling.undecided(
              "It may be dead and not yet collected. Dump with gc=true or a longer cutoff.");
    }
    switch (ruling.verdict()) {
      case LEAK -> suspects.add(suspect);
      case INCONCLUSIVE -> undecided.add(new Growing(suspect, ruling.reason()));
      case HEALTHY -> harmless.add(new Growing(suspect, ruling.reason()));
    }
  }

  /** A pool that grows because its buffers are not released is not to blame. The buffers are. */
  private void blameBuffersNotPools() {
    boolean buffersLeak = Lists.any(suspects, s -> s.site().category() == Category.NETTY_BUFFER);
    // A chunk's bytes are only those that no buffer takes.
    boolean mostlyTaken = liveBytes(Category.NETTY_BUFFER) >= liveBytes(Category.NETTY_POOL);
    for (Suspect pool : Lists.filter(suspects, s -> s.site().category() == Category.NETTY_POOL)) {
      if (buffersLeak || mostlyTaken) {
        suspects.remove(pool);
      }
      if (!buffersLeak && mostlyTaken) {
        undecided.add(
            new Growing(
                pool,
                "Its buffers are in use, but no taker of buffers grows steadily. Run for longer."));
      }
    }
    undecided.removeIf(
        other -> buffersLeak && other.suspect().site().category() == Category.NETTY_POOL);
  }

  private double liveBytes(Category category) {
    List<Sample> live =
        Lists.filter(
            evidence.emission.blocks(), s -> s.isLive() && s.site().category() == category);
    return Estimate.of(live).bytes();
  }

  private void listSettled() {
    List<Candidate> listed =
        new ArrayList<>(
            Lists.filter(
                settled,
                c ->
                    c.growth().bytes() >= c.floor() * Evidence.LISTED
                        && c.growth().standardErrors() >= LISTED_ERRORS));
    listed.sort(Comparator.comparingDouble(c -> -c.growth().bytesPerSecond() / c.floor()));
    for (Candidate candidate : listed.subList(0, Math.min(MOST_LISTED, listed.size()))) {
      String reason =
          Ruling.on(candidate.growth(), candidate.floor(), -1, evidence.emission.run()).reason();
      Leak.of(candidate, evidence)
          .ifPresent(
              leak ->
                  harmless.add(new Growing(LeakDescription.of(leak, evidence, headroom), reason)));
    }
  }

  /** The most that any holder of bytes which is not named may have grown steadily. */
  double largestDismissed() {
    double most = 0;
    for (Candidate candidate : settled) {
      if (!candidate.key().soft() && !NativeParts.isItems(candidate.history().live())) {
        most = Math.max(most, candidate.growth().steadyPart());
      }
    }
    return most;
  }
}
