package dev.linger.analyzer.model;

import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.common.Fingerprint;
import dev.linger.events.verdict.judge.Verdict;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which leaks a build tolerates.
 *
 * @param minimumBytes smaller leaks pass; one of unknown size never does, nor one of descriptors,
 *     which run out long before their bytes matter
 * @param allowed fingerprints of leaks that pass. That of any of a leak's holders will do.
 */
public record Gate(long minimumBytes, Set<String> allowed) {
  /** Why a leak passes. */
  public enum Excuse {
    ALLOWED,
    TOO_SMALL
  }

  public Optional<Excuse> excuse(Suspect suspect) {
    if (isAllowed(suspect.fingerprint(), suspect.path())
        || suspect.heldBy().parts().stream()
            .anyMatch(part -> isAllowed(part.fingerprint(), part.path()))) {
      return Optional.of(Excuse.ALLOWED);
    }
    boolean small =
        suspect.site().category() != Category.DESCRIPTOR
            && suspect.liveBytes() >= 0
            && suspect.liveBytes() < minimumBytes;
    return small ? Optional.of(Excuse.TOO_SMALL) : Optional.empty();
  }

  private boolean isAllowed(String fingerprint, @Nullable RootPath path) {
    return allowed.contains(fingerprint)
        || (path != null && allowed.contains(Fingerprint.former(path)));
  }

  /** The report's verdict, had it none of the leaks that pass. They excuse no other growth. */
  public Verdict judge(Report report) {
    if (report.suspects().stream().anyMatch(finding -> excuse(finding.suspect()).isEmpty())) {
      return Verdict.LEAK;
    }
    boolean unsure =
        report.instances().stream()
            .map(Instance::assessment)
            .anyMatch(jvm -> jvm.verdict() != Verdict.HEALTHY && !jvm.reasons().isEmpty());
    return unsure ? Verdict.INCONCLUSIVE : Verdict.HEALTHY;
  }
}
