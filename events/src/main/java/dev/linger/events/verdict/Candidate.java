package dev.linger.events.verdict;

import dev.linger.events.verdict.Holders.HolderKey;
import java.util.Optional;

/**
 * One holder, with the window in which it is most like a leak.
 *
 * @param curve the evidence that the window is from
 * @param counted its sizes as the searches found them
 * @param floor the least growth that is a leak, in the units of its samples
 */
record Candidate(
    HolderKey key,
    History history,
    Curve curve,
    Optional<Curve> counted,
    Growth growth,
    double floor) {

  /** Whether the searches show its growth, and not its samples. */
  boolean isFromSearches() {
    return counted.equals(Optional.of(curve));
  }
}
