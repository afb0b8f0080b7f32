package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Holder;
import dev.linger.events.Retention;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Holders.HolderKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One or more growing holders that are the same leak, and how to describe them. */
final class Leak {
  private static final int CURVE_POINTS = 48;

  /** A site with this many samples, all old, is start-up data that shares the holder. */
  private static final int SETTLED = 8;

  /** Fewer shared samples than this, or than one in a hundred, may be a common constant. */
  private static final int SHARED = 3;

  private static final int MOST_SITES = 64;

  private final HolderKey holder;
  private final Growth growth;
  private final History history;
  private final Set<HolderKey> members = new HashSet<>();
  private final Set<HolderKey> alsoHeldBy = new HashSet<>();
  private final @Nullable RootPath path;
  private final String name;
  private final @Nullable Retention retention;
  private double bytesPerSecond;

  Leak(
      HolderKey holder, History whole, Growth growth, Holders holders, List<Retention> retentions) {
    this.holder = holder;
    this.growth = growth;
    List<Sample> growing = growingPart(whole.live(), growth);
    this.history = whole.withLive(growing.isEmpty() ? whole.live() : growing);
    this.bytesPerSecond = growth.bytesPerSecond();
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
    name = path == null ? "" : holder.nameOn(path);
    retention = Lists.first(retentions, r -> r.holder().equals(name)).orElse(null);
    if (retention != null) {
      retention.alsoHeldBy().forEach(other -> alsoHeldBy.add(holders.of(other)));
    }
  }

  private static List<Sample> growingPart(List<Sample> live, Growth growth) {
    long recent = growth.since() + (growth.until() - growth.since()) / 4;
    List<Sample> growing = new ArrayList<>();
    for (List<Sample> site : Lists.group(live, Sample::site).values()) {
      if (!isSettled(site, recent, growth.bytes())) {
        growing.addAll(site);
      }
    }
    return growing;
  }

  private static boolean isSettled(List<Sample> site, long recent, double growth) {
    boolean substantial = site.size() >= SETTLED || Estimate.of(site).bytes() > growth / 2;
    return substantial && !Lists.any(site, sample -> sample.bornAt() >= recent);
  }

  /**
   * Whether the two hold the same objects, or one lies inside the other, or the same field or the
   * same code is to blame for both.
   */
  boolean isSameAs(Leak other) {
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
    bytesPerSecond += other.bytesPerSecond;
  }

  /** Takes in a holder of the same objects whose own growth is too small to show by itself. */
  boolean absorbIfSharing(HolderKey other, History whole) {
    if (!alsoHeldBy.contains(other) || other.soft()) {
      return false;
    }
    double now = whole.at(growth.until()).bytes();
    double rise = now - whole.at(growth.since()).bytes();
    List<Sample> growing = growingPart(whole.live(), growth);
    if (rise < now / 2 || growing.isEmpty() || rise > growth.bytes()) {
      return false;
    }
    history.addAll(whole.withLive(growing));
    members.add(other);
    bytesPerSecond +=
        growth.bytesPerSecond() * Lists.sum(growing, Sample::weight) * rise / now / growth.bytes();
    return true;
  }

  double bytes() {
    return Estimate.of(history.live()).bytes();
  }

  Suspect describe(Run run, Headroom headroom, List<Holder> walked) {
    List<Sample> live = history.live();
    Site site = NativeParts.site(live).orElse(largest(live).get(0).site());
    Estimate estimate = Estimate.of(live);
    double weight = Lists.sum(live, Sample::weight);
    double rate = bytesPerSecond * estimate.bytes() / weight;
    double categoryShare =
        Estimate.of(only(site.category())).bytes() / Math.max(1, estimate.bytes());
    List<Sample> loaders = only(Category.CLASS_LOADER);
    long metaspace = Estimate.of(loaders).value() + NativeParts.metaspace(live);
    List<List<Sample>> all = Parts.byWeight(live, Sample::site);
    List<List<Sample>> sites = all.subList(0, Math.min(MOST_SITES, all.size()));
    List<Holder> named = new ArrayList<>(Lists.filter(walked, found -> found.name().equals(name)));
    named.sort(Comparator.comparingLong(Holder::liveBytes).reversed());
    return new Suspect(
        site,
        path == null ? path(live) : path,
        holder.fingerprint(),
        estimate.value(),
        estimate.low(),
        estimate.high(),
        site.category().isVirtual() ? Math.round(weight) : Emission.UNKNOWN,
        Lists.any(live, Sample::partial),
        Math.round(rate),
        headroom.secondsUntilFull(site.category(), rate * categoryShare),
        headroom.limit(site.category()),
        Math.round(Lists.sum(loaders, Leak::count)),
        Math.round(Lists.sum(loaders, loader -> count(loader) * loader.length()))
            + NativeParts.classes(live),
        metaspace,
        growth.since(),
        run.elapsed(),
        run.trigger(),
        evidence(site),
        curve(run.elapsed(), estimate.bytes() / weight),
        false,
        name,
        retention == null ? List.of() : retention.alsoHeldBy(),
        retention == null || retention.retainedBytes() < 0
            ? Emission.UNKNOWN
            : retention.retainedBytes() + metaspace,
        NativeParts.count(live),
        NativeParts.library(live),
        Lists.first(named).map(Holder::entries).orElse(Emission.UNKNOWN),
        Lists.map(sites, part -> part.get(0).site()),
        Lists.map(sites, part -> Estimate.of(part).value()));
  }

  private static List<Sample> largest(List<Sample> live) {
    return Parts.heaviest(
        Parts.heaviest(live, sample -> sample.site().category().isNative()), Sample::site);
  }

  private List<Sample> only(Category category) {
    return Lists.filter(history.live(), sample -> sample.site().category() == category);
  }

  private static double count(Sample sample) {
    return (double) sample.weight() / (double) Math.max(1, sample.size());
  }

  private @Nullable RootPath path(List<Sample> live) {
    List<Sample> loaders = only(Category.CLASS_LOADER);
    if (holder.pinsLoaders() && !loaders.isEmpty()) {
      return Parts.heaviestPath(loaders);
    }
    RootPath heaviest = Parts.heaviestPath(largest(live));
    return heaviest == null || holder.pinsLoaders() ? heaviest : heaviest.fromLastStatic();
  }

  private List<Long> curve(long now, double residentShare) {
    List<Long> curve = new ArrayList<>();
    for (int i = 0; i <= CURVE_POINTS; i++) {
      curve.add(Math.round(history.at(now * i / CURVE_POINTS).bytes() * residentShare));
    }
    return List.copyOf(curve);
  }

  private List<String> evidence(Site site) {
    List<Sample> live = history.live();
    List<String> lines = new ArrayList<>();
    lines.add(
        (site.category().isVirtual() ? "Reserved memory" : "Memory that was never given back")
            + " rose in each quarter of the last "
            + Units.duration(growth.until() - growth.since())
            + ": "
            + String.join(", ", Lists.map(growth.quarters(), Units::bytes))
            + (members.size() > 1
                ? ", in the largest of " + members.size() + " holders that share it."
                : "."));
    long proven = Lists.filter(live, sample -> sample.liveness() == Sample.Liveness.PROVEN).size();
    lines.add(proven + " of its " + live.size() + " samples are proven alive.");
    if (Double.isFinite(growth.standardErrors())) {
      lines.add(
          "The rise is " + Math.round(growth.standardErrors()) + " times its sampling error.");
    }
    if (site.category().isEstimated()) {
      lines.add("The size of each item is an estimate, which the interval does not cover.");
    }
    lines.addAll(NativeParts.evidence(live));
    return lines;
  }
}
