package dev.linger.agent.sampling;

import dev.linger.events.RootPath;
import org.jspecify.annotations.Nullable;

/**
 * What collections and root searches have shown about whether one sample is alive.
 *
 * <p>Surviving a young collection proves little, because a dead object in the old generation can
 * keep a young one. A sample is <em>proven</em> once a search has reached it or a collection of the
 * whole heap has left it alive. It is <em>missed</em> once a search that should have reached it did
 * not. If a missed sample then survives a collection of the whole heap, it has a root that searches
 * cannot see, and later misses no longer count against it.
 */
final class LifeEvidence {
  private static final long NEVER = -1;

  private final long bornAt;

  /** When it was last known to be alive. */
  private long aliveAt;

  /** When a search first missed it, if none has reached it since. */
  private long missedAt = NEVER;

  private boolean proven;
  private boolean unseenRoot;
  private boolean hiddenRootRuledOut;
  private boolean lastReachedFromLocal;
  private @Nullable RootPath path;
  private @Nullable RootPath otherPath;

  LifeEvidence(long bornAt) {
    this.bornAt = bornAt;
    this.aliveAt = bornAt;
  }

  /** Takes note of a young collection, which began after {@code time}. */
  void survivedYoungCollection(long time) {
    if (!isMissed()) {
      aliveAt = Math.max(aliveAt, time);
    }
  }

  /** Takes note of a collection of the whole heap, which began after {@code time}. */
  void survivedWholeCollection(long time) {
    if (isMissed() && missedAt > time) {
      return;
    }
    unseenRoot |= isMissed();
    missedAt = NEVER;
    proven = true;
    aliveAt = Math.max(aliveAt, time);
  }

  /**
   * Takes note of an inspection.
   *
   * @param found the paths to this sample, or null if the search did not reach it
   * @param covered whether the search went through every place where this sample could be
   * @param survivedNow whether the inspection's own collection left this sample alive
   */
  void inspected(
      Reachability inspection,
      Reachability.@Nullable Paths found,
      boolean covered,
      boolean survivedNow) {
    boolean wasSought = bornAt < inspection.time();
    if (found != null && !found.path().soft()) {
      hiddenRootRuledOut = false;
    } else if (inspection.complete() && inspection.exactRoots() && wasSought) {
      // One that a full collection has kept has a root all the same, and one miss may be a race.
      hiddenRootRuledOut = found != null || (!survivedNow && !isProven());
    }
    if (found != null) {
      reachedBy(found);
      unseenRoot = false;
      missedAt = NEVER;
      proven = found.current() || survivedNow;
      aliveAt = proven ? Math.max(aliveAt, inspection.time()) : aliveAt;
    } else if (survivedNow) {
      survivedWholeCollection(inspection.collectedAt());
      unseenRoot |= inspection.complete();
      missedAt = NEVER;
    } else if (covered && wasSought && !isMissed() && !unseenRoot) {
      missedAt = inspection.time();
    }
  }

  /** A local variable replaces a path through fields only once two searches in a row agree. */
  private void reachedBy(Reachability.Paths found) {
    if (lastReachedFromLocal || !found.isLocalInsteadOf(path)) {
      path = found.path();
      otherPath = found.other();
    }
    lastReachedFromLocal = found.path().kind() == RootPath.Kind.LOCAL;
  }

  boolean isProven() {
    return proven && !isMissed();
  }

  /** Whether it was proven, though it may have been missed since. */
  boolean wasProven() {
    return proven;
  }

  boolean isMissed() {
    return missedAt != NEVER;
  }

  /** Whether it is alive although searches miss it. */
  boolean hasUnseenRoot() {
    return unseenRoot;
  }

  /** Whether a complete search with the JVM's roots has found nothing that holds it strongly. */
  boolean isHiddenRootRuledOut() {
    return hiddenRootRuledOut;
  }

  /** The path that holds it, as far as searches have shown. */
  @Nullable RootPath path() {
    return path;
  }

  @Nullable RootPath otherPath() {
    return otherPath;
  }

  /** When it died: a {@code share} of the way from the last sign of life to the first of death. */
  long deathTime(long noticedAt, double share) {
    long latest = isMissed() ? missedAt : noticedAt;
    return aliveAt + Math.round(share * (double) Math.max(0, latest - aliveAt));
  }
}
