package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Holder;
import dev.linger.events.Retention;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Puts a {@link Leak} into the figures and sentences of a {@link Suspect}. */
final class LeakDescription {
  private static final int CURVE_POINTS = 48;
  private static final int MOST_SITES = 64;

  private final Leak leak;
  private final Evidence evidence;
  private final Candidate candidate;
  private final Growth growth;
  private final History history;
  private final List<Candidate> parts;

  private LeakDescription(Leak leak, Evidence evidence) {
    this.leak = leak;
    this.evidence = evidence;
    this.candidate = leak.candidate();
    this.growth = candidate.growth();
    this.history = leak.history();
    this.parts = leak.parts();
  }

  static Suspect of(Leak leak, Evidence evidence, Headroom headroom) {
    return new LeakDescription(leak, evidence).describe(headroom);
  }

  private Suspect describe(Headroom headroom) {
    String name = leak.name();
    Retention retention = leak.retention();
    Run run = evidence.emission.run();
    List<Holder> walked = evidence.emission.holders();
    List<Sample> live = history.live();
    Site site = NativeParts.site(live).orElse(Leak.largest(live).get(0).site());
    Estimate estimate = leak.size();
    double sampled = Math.max(1, Estimate.of(live).bytes());
    double weight = Math.max(1, Lists.sum(live, Sample::weight));
    double resident = sampled / weight;
    double rate = 0;
    for (Candidate part : parts) {
      List<Sample> own = part.history().live();
      double share =
          own.isEmpty()
              ? 1
              : Estimate.of(own).bytes() / Math.max(1, Lists.sum(own, Sample::weight));
      rate +=
          share
              * (part.growth().shape().isRising() || part.equals(candidate)
                      ? part.growth()
                      : leak.inWindow(part))
                  .bytesPerSecond();
    }
    double categoryShare = Estimate.of(leak.only(site.category())).bytes() / sampled;
    List<Sample> loaders = leak.only(Category.CLASS_LOADER);
    long metaspace = Estimate.of(loaders).value() + NativeParts.metaspace(live);
    List<List<Sample>> all = Parts.byWeight(live, Sample::site);
    List<List<Sample>> sites = all.subList(0, Math.min(MOST_SITES, all.size()));
    List<Holder> named = new ArrayList<>(Lists.filter(walked, found -> found.name().equals(name)));
    named.sort(Comparator.comparingLong(Holder::liveBytes).reversed());
    return new Suspect(
        site,
        leak.path(),
        candidate.key().fingerprint(),
        estimate.value(),
        estimate.low(),
        estimate.high(),
        site.category().isVirtual() ? Math.round(weight) : Emission.UNKNOWN,
        Lists.any(live, Sample::partial),
        Math.round(rate),
        headroom.secondsUntilFull(site.category(), rate * categoryShare),
        headroom.limit(site.category()),
        Math.round(Lists.sum(loaders, LeakDescription::count)),
        Math.round(Lists.sum(loaders, loader -> count(loader) * loader.length()))
            + NativeParts.classes(live),
        metaspace,
        growth.since(),
        run.elapsed(),
        run.trigger(),
        evidence(site),
        curve(run.elapsed(), resident),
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
        Lists.map(
            sites, part -> Math.round(Estimate.of(part).bytes() * estimate.bytes() / sampled)));
  }

  private static double count(Sample sample) {
    return (double) sample.weight() / (double) Math.max(1, sample.size());
  }

  private List<Long> curve(long now, double residentShare) {
    List<Long> curve = new ArrayList<>();
    for (int i = 0; i <= CURVE_POINTS; i++) {
      long time = now * i / CURVE_POINTS;
      double bytes =
          candidate.isFromSearches()
              ? Lists.sum(parts, part -> part.curve().level(time).bytes())
              : history.at(time).bytes() * residentShare;
      curve.add(Math.round(bytes));
    }
    return List.copyOf(curve);
  }

  /** The rise in each third, in the headline's units. */
  private String rises() {
    List<Sample> live = candidate.history().live();
    double weight = Lists.sum(live, Sample::weight);
    boolean items = NativeParts.isItems(live);
    double scale =
        items
            ? Model.FEWEST_ITEMS / candidate.floor()
            : weight == 0 ? 1 : Estimate.of(live).bytes() / weight;
    Growth all = leak.growth();
    List<String> thirds =
        Lists.map(
            all.thirds(),
            rise -> items ? Long.toString(Math.round(rise * scale)) : Units.bytes(rise * scale));
    double steps = (Lists.sum(all.thirds(), rise -> rise) - all.bytes()) * scale;
    return (items ? "Their number" : "Memory that was not given back")
        + " rose by "
        + String.join(", ", thirds)
        + " in the thirds of the last "
        + Units.duration(growth.until() - growth.since())
        + (parts.size() > 1 ? ", in " + parts.size() + " holders that share it" : "")
        + (steps >= 1 && !items ? "; " + Units.bytes(steps) + " of that was a single step." : ".");
  }

  private List<String> evidence(Site site) {
    List<Sample> live = history.live();
    List<String> lines = new ArrayList<>();
    lines.add(rises());
    if (candidate.isFromSearches()) {
      lines.add("Searches of the heap counted this, so it has no sampling error.");
    } else {
      long proven = Lists.filter(live, s -> s.liveness() == Sample.Liveness.PROVEN).size();
      lines.add(proven + " of its " + live.size() + " samples are proven alive.");
    }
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
