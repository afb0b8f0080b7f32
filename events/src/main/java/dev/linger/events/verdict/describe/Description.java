package dev.linger.events.verdict.describe;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Holder;
import dev.linger.events.Part;
import dev.linger.events.Retention;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.group.HolderKey;
import dev.linger.events.verdict.group.Holding;
import dev.linger.events.verdict.judge.Finding;
import dev.linger.events.verdict.judge.Growth;
import dev.linger.events.verdict.measure.Headroom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** Puts a {@link Finding} into the figures and sentences of a {@link Suspect}. */
public final class Description {
  private static final int CURVE_POINTS = 48;
  private static final int MOST_SITES = 64;

  private final Finding finding;
  private final Growth growth;
  private final Emission emission;
  private final LeakSize size;
  private final List<Sample> live;

  /** Its descriptors or classes, if they are a leak by themselves. It is then named after them. */
  private final List<Sample> counted;

  /** The share of its samples' weight that takes memory. */
  private final double resident;

  private Description(Finding finding, Emission emission) {
    this.finding = finding;
    this.growth = finding.growth();
    this.emission = emission;
    size = LeakSize.of(finding, emission.explanation());
    live = size.samples();
    Set<Sample> notable = Samples.setOf(finding.leading().holding().live());
    Lists.filter(
            finding.parts(),
            part -> part.growth().bytes() >= part.floor() && part.growth().shape().isRising())
        .forEach(part -> notable.addAll(part.holding().live()));
    counted = Samples.counted(Lists.filter(live, notable::contains));
    resident =
        live.isEmpty()
            ? 1
            : Estimate.of(live).bytes() / Math.max(1, Lists.sum(live, Sample::weight));
  }

  public static Suspect of(Finding finding, Emission emission, Headroom headroom) {
    return new Description(finding, emission).describe(headroom);
  }

  private Suspect describe(Headroom headroom) {
    Part leading = part(finding.leading(), 0);
    Optional<Retention> retention =
        Lists.first(emission.retentions(), r -> r.holder().equals(leading.holder()));
    Site site = site();
    Estimate estimate = size.estimate();
    double sampled = Math.max(1, Estimate.of(live).bytes());
    double rate = growth.bytesPerSecond() * resident;
    double categoryShare =
        live.isEmpty() ? 1 : Estimate.of(Samples.only(live, site.category())).bytes() / sampled;
    List<Sample> loaders = Samples.only(live, Category.CLASS_LOADER);
    List<Sample> classes = Samples.only(live, Category.CLASSES);
    long metaspace = Estimate.of(loaders).value() + Estimate.of(classes).value();
    List<List<Sample>> sites = Samples.byWeight(live, Sample::site);
    sites = sites.subList(0, Math.min(MOST_SITES, sites.size()));

    return new Suspect(
        leading.fingerprint(),
        new Suspect.Origin(
            site,
            NativeParts.library(live),
            Lists.map(sites, same -> same.get(0).site()),
            Lists.map(
                sites, same -> Math.round(Estimate.of(same).bytes() * estimate.bytes() / sampled))),
        new Suspect.HeldBy(
            leading.holder(),
            leading.path(),
            leading.entries(),
            retention.map(Retention::alsoHeldBy).orElse(List.of()),
            retention
                .filter(r -> r.retainedBytes() >= 0)
                .map(r -> r.retainedBytes() + metaspace)
                .orElse(Emission.UNKNOWN),
            parts()),
        new Suspect.Size(
            estimate.value(),
            estimate.low(),
            estimate.high(),
            site.category().isVirtual()
                ? Math.round(Lists.sum(live, Sample::weight))
                : Emission.UNKNOWN,
            !finding.series().isCounted() && Lists.any(live, Sample::partial),
            counted.isEmpty() ? Emission.UNKNOWN : Samples.count(counted)),
        new Suspect.Trend(
            Math.round(rate),
            growth.since(),
            headroom.secondsUntilFull(site.category(), rate * categoryShare),
            headroom.limit(site.category()),
            curve()),
        new Suspect.Metaspace(Samples.count(loaders), classCount(loaders, classes), metaspace),
        new Suspect.Detection(
            emission.run().elapsed(), emission.run().trigger(), evidence(site), false));
  }

  /** A loader that is known only from the history of deaths has no count of its classes. */
  private static long classCount(List<Sample> loaders, List<Sample> classes) {
    if (Lists.any(loaders, loader -> loader.length() < 0)) {
      return Emission.UNKNOWN;
    }
    double inLoaders =
        Lists.sum(loaders, s -> (double) s.weight() / (double) Math.max(1, s.size()) * s.length());
    return Math.round(inLoaders) + Samples.count(classes);
  }

  /** A holder without a sample of its growth has no stack, since other code may make its types. */
  private Site site() {
    return Lists.first(counted.isEmpty() ? largest(live) : Samples.heaviest(counted, Sample::site))
        .map(Sample::site)
        .orElseGet(
            () ->
                new Site(
                    Category.HEAP,
                    Lists.first(finding.leading().holding().listed())
                        .flatMap(h -> Lists.first(h.types()))
                        .orElse(""),
                    List.of()));
  }

  private static List<Sample> largest(List<Sample> live) {
    return Samples.heaviest(
        Samples.heaviest(live, sample -> sample.site().category().isNative()), Sample::site);
  }

  /** The holders that gain, with the size shared out by how much they do. */
  private List<Part> parts() {
    ToDoubleFunction<Finding> gain = part -> part.series().rise(growth.since(), growth.until());
    List<Finding> gaining =
        Lists.filter(
            finding.parts(), part -> gain.applyAsDouble(part) >= part.floor() * Limits.FOLLOWED);
    double scale = size.estimate().bytes() / Lists.sum(gaining, gain);
    List<Part> parts = new ArrayList<>();
    double before = 0;
    for (List<Finding> same : Lists.group(gaining, Description::identity).values()) {
      double after = before + Lists.sum(same, gain) * scale;
      parts.add(part(same.get(0), Math.round(after) - Math.round(before)));
      before = after;
    }
    parts.sort(Comparator.comparingLong(Part::liveBytes).reversed());
    return parts.size() > 1 ? parts : List.of();
  }

  /** Memory without a path is known by its fingerprint alone. */
  private static Object identity(Finding part) {
    HolderKey key = part.holding().key();
    return part.holding().path().isPresent() ? key : key.fingerprint();
  }

  private Part part(Finding holder, long bytes) {
    Holding holding = holder.holding();
    HolderKey key = holding.key();
    List<Sample> own = Lists.filter(holding.live(), Samples.setOf(live)::contains);
    List<Sample> loaders = Samples.only(own, Category.CLASS_LOADER);
    Optional<RootPath> path =
        Optional.ofNullable(
                Samples.heaviestPath(
                    key.pinsLoaders() && !loaders.isEmpty() ? loaders : largest(own)))
            .or(holding::path)
            .map(way -> key.pinsLoaders() ? way : way.fromLastStatic());
    String name = path.map(way -> growingField(holding, way)).orElse("");
    List<Holder> named = Lists.filter(holding.listed(), found -> found.name().equals(name));
    return new Part(
        name,
        path.orElse(null),
        key.fingerprint(),
        bytes,
        Lists.first(named).map(Holder::entries).orElse(Emission.UNKNOWN));
  }

  /**
   * The holder, unless its collection has stopped gaining entries, as a list of partitions has.
   * Then growth begins inside those entries, and the field to fix is their last before the next
   * collection.
   */
  private String growingField(Holding holding, RootPath way) {
    String outer = holding.key().nameOn(way);
    long quarter = (growth.until() - growth.since()) / 4;
    boolean full =
        Lists.any(
            holding.counts(),
            counts ->
                counts.holder().equals(outer)
                    && counts.lastNewEntry() >= 0
                    && Lists.any(
                        counts.times(), time -> time >= counts.lastNewEntry() + 2 * quarter));
    double entries = Lists.sum(holding.listed(), found -> Math.max(0, found.entries()));
    int inner = way.untilCollectionInside().holderStep((int) (entries * Limits.MARGIN));
    return full && !holding.key().pinsLoaders() && inner > way.holderStep()
        ? way.steps().get(inner).name()
        : outer;
  }

  private List<Long> curve() {
    List<Long> curve = new ArrayList<>();
    for (int i = 0; i <= CURVE_POINTS; i++) {
      curve.add(
          Math.round(
              finding.series().level(emission.run().elapsed() * i / CURVE_POINTS) * resident));
    }
    return List.copyOf(curve);
  }

  private List<String> evidence(Site site) {
    List<String> lines = new ArrayList<>(List.of(rises()));
    if (finding.series().isCounted() && !finding.holding().counts().isEmpty()) {
      lines.add("Searches of the heap counted this.");
    }
    if (!live.isEmpty()) {
      int proven = Lists.filter(live, s -> s.liveness() == Sample.Liveness.PROVEN).size();
      lines.add(proven + " of its " + live.size() + " samples are proven alive.");
    }
    if (site.category().isEstimated()) {
      lines.add("The size of each item is an estimate, which the interval does not cover.");
    }
    lines.addAll(NativeParts.evidence(live));
    return lines;
  }

  /** The rise in each quarter, in the headline's units. */
  private String rises() {
    boolean items = Samples.areItems(live) && finding.floor() < Limits.SMALLEST_GROWTH;
    double scale = items ? Limits.FEWEST_ITEMS / finding.floor() : resident;
    List<String> quarters =
        Lists.map(
            growth.quarters(),
            rise -> items ? Long.toString(Math.round(rise * scale)) : Units.bytes(rise * scale));
    double steps = (Lists.sum(growth.quarters(), rise -> rise) - growth.bytes()) * scale;
    return (items ? "Their number" : "Memory that was not given back")
        + " rose by "
        + String.join(", ", quarters)
        + " in the quarters of the last "
        + Units.duration(growth.until() - growth.since())
        + (steps >= 1 && !items ? "; " + Units.bytes(steps) + " of that was a single step." : ".");
  }
}
