package dev.linger.agent.dump;

import dev.linger.agent.host.Log;
import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment;
import dev.linger.events.verdict.Assessor;
import dev.linger.events.verdict.Verdict;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The leaks that have been found so far. Each recording carries them, so none is ever erased. */
final class Findings {
  private static final int MOST = 16;

  private final Log log;
  private final Map<String, Suspect> found = new LinkedHashMap<>();
  private final Set<String> logged = new HashSet<>();
  private Set<String> standing = Set.of();
  private volatile LatestVerdict latest = LatestVerdict.NONE;

  Findings(Log log) {
    this.log = log;
  }

  List<Suspect> all() {
    return List.copyOf(found.values());
  }

  boolean isAnyStanding() {
    return !standing.isEmpty();
  }

  /** Any thread may ask. */
  LatestVerdict latest() {
    return latest;
  }

  /** Judges an emission, and tells whether it shows a leak that the one before did not. */
  boolean update(Emission emission, Path file) {
    Run run = emission.run();
    Assessment assessment = Assessor.assess(emission);
    latest = LatestVerdict.of(run, assessment);
    if (assessment.verdict() == Verdict.INCONCLUSIVE) {
      return false;
    }
    Set<String> now = new HashSet<>();
    for (Suspect suspect : assessment.suspects()) {
      String key = suspect.fingerprint();
      now.add(key);
      // Seen once, growth may still be a cache that is about to be full.
      boolean confirmed = standing.contains(key) || run.trigger() == Run.Trigger.EXIT;
      if (confirmed && logged.size() < MOST && logged.add(key)) {
        log.warn(LatestVerdict.describe(suspect, run) + "; see " + file);
      }
      found.remove(key);
      found.put(key, suspect);
    }
    found.replaceAll((key, suspect) -> now.contains(key) ? suspect : suspect.withdraw());
    while (found.size() > MOST) {
      found.remove(found.keySet().iterator().next());
    }
    boolean isNew = !standing.containsAll(now);
    standing = now;
    return isNew;
  }
}
