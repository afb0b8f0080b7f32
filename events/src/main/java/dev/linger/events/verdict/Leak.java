package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Retention;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.verdict.Holders.HolderKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One or more growing holders that are the same leak. */
final class Leak {
  /** A site with this many samples, all old, is start-up data that shares the holder. */
  private static final int SETTLED = 8;

  /** Fewer shared samples than this, or than one in a hundred, may be a common constant. */
  private static final int SHARED = 3;

  /**
   * Where the samples' standard error is more than this share, the searches know the size better.
   */
  private static final double COARSE = 0.07;

  private final Candidate candidate;
  private final Evidence evidence;
  private final HolderKey holder;
  private final Growth growth;
  private final History history;
  private final List<Candidate> parts = new ArrayList<>();
  private final Set<HolderKey> members = new HashSet<>();
  private final Set<HolderKey> alsoHeldBy = new HashSet<>();
  private final @Nullable RootPath path;
  private final String name;
  private final @Nullable Retention retention;

  /** Empty if nothing is known of what has grown. */
  static Optional<Leak> of(Candidate candidate, Evidence evidence) {
    List<Sample> live = candidate.history().live();
    List<Sample> grown = growingPart(live, candidate.growth());
    if (grown.isEmpty()) {
      grown =
          candidate.isFromSearches()
              ? evidence.standIn(candidate).map(List::of).orElse(live)
              : live;
    }
    return grown.isEmpty() ? Optional.empty() : Optional.of(new Leak(candidate, grown, evidence));
  }

  private Leak(Candidate candidate, List<Sample> grown, Evidence evidence) {
    this.candidate = candidate;
    this.evidence = evidence;
    this.holder = candidate.key();
    this.growth = candidate.growth();
    this.history = candidate.history().withLive(grown);
    Holders holders = evidence.holders;
    parts.add(candidate);
    members.add(holder);
    List<Sample> live = history.live();
    List<RootPath> paths = new ArrayList<>();
    for (Sample sample : live) {
      if (sample.path() != null) {
        paths.add(sample.path());
      }
      if (sample.otherPath() != null) {
        paths.add(sample.otherPath());
      }
    }
    Lists.group(paths, holders::of)
        .forEach(
            (other, shared) -> {
              if (shared.size() >= Math.max(SHARED, live.size() / 100)) {
                alsoHeldBy.add(other);
              }
            });
    path = path(live);
    name = path == null ? "" : growingField(path);
    retention =
        Lists.first(evidence.emission.retentions(), r -> r.holder().equals(name)).orElse(null);
    if (retention != null) {
      retention.alsoHeldBy().forEach(other -> alsoHeldBy.add(holders.of(other)));
    }
  }

  /**
   * The holder, unless its collection has stopped gaining entries, as a list of partitions has.
   * Then what grows is inside those entries, and the field to fix is their last on the path.
   */
  private String growingField(RootPath way) {
    String outer = holder.nameOn(way);
    double entries =
        Lists.sum(
            Lists.filter(evidence.emission.holders(), found -> found.name().equals(outer)),
            found -> Math.max(0, found.entries()));
    int inner = way.holderStep((int) (entries * Model.MARGIN));
    return !holder.pinsLoaders()
            && inner > way.holderStep()
            && evidence.searches.hasSameEntries(outer, growth)
        ? way.steps().get(inner).name()
        : outer;
  }

  /** Leaves out what was there long before the growth, and the sites that made one step in it. */
  private static List<Sample> growingPart(List<Sample> live, Growth growth) {
    long earliest = growth.since() - growth.millis() / 2;
    List<Sample> growing = new ArrayList<>();
    for (List<Sample> site :
        Lists.group(Lists.filter(live, s -> s.bornAt() >= earliest), Sample::site).values()) {
      if (!isSettled(site, growth)) {
        growing.addAll(site);
      }
    }
    return growing;
  }

  private static boolean isSettled(List<Sample> site, Growth growth) {
    LongSummaryStatistics births = Parts.births(site);
    long third = growth.millis() / 3;
    boolean old = births.getMax() < growth.since() + third;
    boolean step =
        births.getMax() - births.getMin() < third / 2 && births.getMax() < growth.until() - third;
    return site.size() >= SETTLED
        ? old || step
        : old && Estimate.of(site).bytes() > growth.bytes() / 2;
  }

  Candidate candidate() {
    return candidate;
  }

  /** The growth of all its holders together, in the window of the first. */
  Growth growth() {
    Growth sum = growth;
    for (Candidate part : parts.subList(1, parts.size())) {
      if (NativeParts.isItems(part.history().live())
          == NativeParts.isItems(candidate.history().live())) {
        sum = sum.plus(inWindow(part));
      }
    }
    return sum;
  }

  Growth inWindow(Candidate part) {
    return part.growth().shape().isRising() && growth.isMostlyIdle()
        ? part.growth()
        : Growth.of(part.curve(), growth.since(), growth.until(), 0);
  }

  /**
   * Whether the two hold the same objects, or one lies inside the other, or the same field or the
   * same code is to blame for both.
   */
  boolean isSameAs(Leak other) {
    // What is held softly is excused, and that must not extend to what is held beside it.
    if (holder.soft() != other.holder.soft()) {
      return false;
    }
    return reaches(other)
        || other.reaches(this)
        || holder.fingerprint().equals(other.holder.fingerprint())
        || loaderSite().filter(site -> other.loaderSite().equals(Optional.of(site))).isPresent()
        || NativeParts.leakTogether(history.live(), other.history.live());
  }

  private Optional<Site> loaderSite() {
    return Lists.first(Parts.heaviest(only(Category.CLASS_LOADER), Sample::site)).map(Sample::site);
  }

  /** Whether it lies in the locals of virtual threads, and the other is such threads themselves. */
  private boolean isOnStacksOf(Leak other) {
    return name.endsWith(RootPath.VIRTUAL_THREAD)
        && Lists.any(
            other.history.live(), sample -> sample.site().type().equals("java.lang.VirtualThread"));
  }

  private boolean reaches(Leak other) {
    Predicate<HolderKey> related = mine -> Lists.any(other.members, mine::isRelatedTo);
    return isOnStacksOf(other) || Lists.any(members, related) || Lists.any(alsoHeldBy, related);
  }

  void absorb(Leak other) {
    history.addAll(other.history);
    members.addAll(other.members);
    alsoHeldBy.addAll(other.alsoHeldBy);
    parts.addAll(other.parts);
  }

  /** Takes in a holder of the same objects whose own growth is too small to show by itself. */
  boolean absorbIfSharing(Candidate other) {
    boolean shares =
        alsoHeldBy.contains(other.key()) || other.key().isSiblingOf(holder) || hasSitesOf(other);
    if (!shares || other.key().soft() || holder.soft()) {
      return false;
    }
    Growth along = inWindow(other);
    double now = other.curve().level(growth.until()).bytes();
    double rise = now - other.curve().level(growth.since()).bytes();
    boolean inStep = along.shape().compareTo(Growth.Shape.SMALL) >= 0;
    if (rise > growth.bytes()
        || !(inStep || (rise >= now / 2 && alsoHeldBy.contains(other.key())))) {
      return false;
    }
    history.addAll(other.history().withLive(growingPart(other.history().live(), growth)));
    members.add(other.key());
    parts.add(other);
    return true;
  }

  /** Whether most of another holder comes from this leak's own sites. */
  private boolean hasSitesOf(Candidate other) {
    Set<Site> sites = new HashSet<>(Lists.map(history.live(), Sample::site));
    List<Sample> live = other.history().live();
    return live.size() >= SHARED
        && Lists.filter(live, sample -> sites.contains(sample.site())).size() * Model.MARGIN
            > live.size();
  }

  double bytes() {
    return size().bytes();
  }

  Estimate size() {
    Estimate sampled = Estimate.of(history.live());
    boolean coarse =
        candidate.isFromSearches() || Math.sqrt(sampled.variance()) > COARSE * sampled.bytes();
    if (!coarse || only(Category.HEAP).size() < history.live().size()) {
      return sampled;
    }
    double counted = 0;
    for (Candidate part : parts) {
      counted += CountedSize.of(part, growth, history.live());
    }
    // A first third with a step counts in full, however late in it the growth began.
    if (retention != null && parts.size() == 1) {
      double held = (double) retention.retainedBytes();
      counted = held * Model.MARGIN >= counted ? Math.min(counted, held) : counted;
    }
    // Searches that came late, or missed a part of the holder, know less than the samples.
    boolean agree =
        counted >= (double) sampled.low() / Model.MARGIN
            && counted <= (double) sampled.high() * Model.MARGIN;
    return counted > 0 && (agree || candidate.isFromSearches())
        ? new Estimate(counted, 0)
        : sampled;
  }

  static List<Sample> largest(List<Sample> live) {
    return Parts.heaviest(
        Parts.heaviest(live, sample -> sample.site().category().isNative()), Sample::site);
  }

  List<Sample> only(Category category) {
    return Lists.filter(history.live(), sample -> sample.site().category() == category);
  }

  private @Nullable RootPath path(List<Sample> live) {
    List<Sample> loaders = only(Category.CLASS_LOADER);
    if (holder.pinsLoaders() && !loaders.isEmpty()) {
      return Parts.heaviestPath(loaders);
    }
    RootPath heaviest = Parts.heaviestPath(largest(live));
    return heaviest == null || holder.pinsLoaders() ? heaviest : heaviest.fromLastStatic();
  }

  /** Its live samples, without those that were there before the growth. */
  History history() {
    return history;
  }

  /** Its holders, the leading one first. */
  List<Candidate> parts() {
    return parts;
  }

  String name() {
    return name;
  }

  @Nullable RootPath path() {
    return path == null ? path(history.live()) : path;
  }

  @Nullable Retention retention() {
    return retention;
  }
}
