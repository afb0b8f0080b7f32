package dev.linger.agent.dump.findings;

import dev.linger.agent.policy.SearchPolicy;
import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment;
import dev.linger.events.verdict.Assessor;
import dev.linger.events.verdict.judge.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The leaks that the agent has announced in its log. Each later recording carries them. */
public final class Findings {
  private static final int MOST = 16;

  private static final long LASTING = 5 * 60_000;

  /** A leak has then taken a quarter of all the room that it had. */
  private static final long CLOSE_TO_FULL = 3;

  private final Consumer<String> log;
  private final Map<String, Suspect> found = new LinkedHashMap<>();

  private Set<String> standing = Set.of();
  private SearchPolicy.Answer answer = new SearchPolicy.Answer(Set.of(), Set.of());
  private volatile LatestVerdict latest = LatestVerdict.NONE;

  public Findings(Consumer<String> log) {
    this.log = log;
  }

  public List<Suspect> all() {
    return List.copyOf(found.values());
  }

  /** What the last inspection has shown. */
  public SearchPolicy.Answer answer() {
    return answer;
  }

  /** The holders of some growth, or its fingerprint if it has none. */
  private static Set<String> holdersOf(List<Suspect> growth) {
    Set<String> holders = new HashSet<>();
    for (Suspect suspect : growth) {
      holders.add(suspect.holder().isEmpty() ? suspect.fingerprint() : suspect.holder());
      suspect.heldBy().parts().forEach(part -> holders.add(part.holder()));
    }
    return holders;
  }

  public boolean isAnyStanding() {
    return !standing.isEmpty();
  }

  /** Any thread may ask. */
  public LatestVerdict latest() {
    return latest;
  }

  /** Judges an emission, and tells whether it shows a leak that the one before did not. */
  public boolean update(Emission emission, Path file) {
    return update(emission.run(), Assessor.assess(emission), file);
  }

  boolean update(Run run, Assessment assessment, Path file) {
    latest = LatestVerdict.of(run, assessment);
    Set<String> doubts = holdersOf(assessment.undecided());
    if (assessment.verdict() == Verdict.INCONCLUSIVE && doubts.isEmpty()) {
      doubts.add("the run itself");
    }
    answer = new SearchPolicy.Answer(holdersOf(assessment.suspects()), doubts);
    Set<String> now = new HashSet<>();
    for (Suspect suspect : assessment.suspects()) {
      String key = suspect.fingerprint();
      now.add(key);
      boolean announced = found.containsKey(key);
      if (announced || isCertain(suspect, run)) {
        found.put(key, suspect);
        if (!announced && found.size() <= MOST) {
          log.accept(LatestVerdict.describe(suspect, run) + "; see " + file);
        }
      }
    }
    found.replaceAll((key, suspect) -> now.contains(key) ? suspect : suspect.withdraw());
    found
        .keySet()
        .retainAll(new ArrayList<>(found.keySet()).subList(0, Math.min(MOST, found.size())));
    boolean isNew = !standing.containsAll(now);
    standing = now;
    return isNew;
  }

  /**
   * A report can be taken back by the next one, and a line in the log cannot. So growth that may
   * yet be a cache that fills is announced only when there is no time left to wait and see.
   */
  private boolean isCertain(Suspect suspect, Run run) {
    long lasted = run.elapsed() - suspect.trend().since();
    boolean closeToFull =
        suspect.trend().secondsUntilFull() >= 0
            && suspect.trend().secondsUntilFull() * 1000 <= lasted * CLOSE_TO_FULL;
    return run.trigger() == Run.Trigger.EXIT
        || (standing.contains(suspect.fingerprint()) && (lasted >= LASTING || closeToFull));
  }
}
