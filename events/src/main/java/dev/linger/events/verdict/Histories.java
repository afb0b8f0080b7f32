package dev.linger.events.verdict;

import dev.linger.events.Emission;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Turnover;
import dev.linger.events.verdict.Holders.HolderKey;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds each holder's history. Live samples name their holder; dead ones do only if a search once
 * reached them. The others are shared among the holders that their site feeds, because a cache
 * whose deaths went missing would look like a leak.
 */
final class Histories {
  /** A site with so few live samples stands in for like sites that have none. */
  private static final int RARE = 2;

  private final Holders holders;
  private final Map<HolderKey, History> histories = new LinkedHashMap<>();
  private final Map<Site, Map<HolderKey, Double>> liveBySite = new HashMap<>();
  private final Map<Site, Map<HolderKey, Double>> deadBySite = new HashMap<>();
  private final Map<Site, Map<HolderKey, Double>> rareByOrigin = new HashMap<>();

  private Histories(Holders holders) {
    this.holders = holders;
  }

  static Map<HolderKey, History> of(Emission emission, Holders holders) {
    Histories all = new Histories(holders);
    List<Sample> samples = emission.samples();
    all.addLive(Lists.filter(samples, Sample::isLive), emission.run().elapsed());
    all.addDead(
        Lists.filter(samples, s -> s.liveness() == Sample.Liveness.UNREACHED), emission.turnover());
    return all.histories;
  }

  private void addLive(List<Sample> live, long now) {
    Map<Site, List<Sample>> bySite = Lists.group(live, Sample::site);
    // A search that was cut short leaves samples without a path. They go with the rest of their
    // site.
    Map<Site, HolderKey> usual = new HashMap<>();
    Lists.group(Lists.filter(live, sample -> sample.path() != null), Sample::site)
        .forEach(
            (site, held) -> usual.put(site, holders.of(Parts.heaviest(held, holders::of).get(0))));
    for (Sample sample : live) {
      HolderKey holder =
          sample.path() == null
              ? usual.getOrDefault(sample.site(), holders.of(sample))
              : holders.of(sample);
      histories.computeIfAbsent(holder, h -> new History(now)).add(sample, 1);
      count(liveBySite, sample.site(), holder, sample.weight());
      if (bySite.getOrDefault(sample.site(), List.of()).size() <= RARE) {
        count(rareByOrigin, sample.site().origin(), holder, sample.weight());
      }
    }
  }

  private void addDead(List<Sample> unreached, List<Turnover> rows) {
    for (Sample sample : unreached) {
      known(sample.path())
          .ifPresent(holder -> count(deadBySite, sample.site(), holder, sample.weight()));
    }
    for (Turnover row : rows) {
      long bytes = Math.round(Lists.sum(row.died(), Long::doubleValue));
      known(row.path()).ifPresent(holder -> count(deadBySite, row.site(), holder, bytes));
    }
    unreached.forEach(
        sample ->
            share(sample.site(), sample.path(), (history, share) -> history.add(sample, share)));
    rows.forEach(row -> share(row.site(), row.path(), (history, share) -> history.add(row, share)));
  }

  private Optional<HolderKey> known(@Nullable RootPath path) {
    return Optional.ofNullable(path).map(holders::of).filter(histories::containsKey);
  }

  private void share(Site site, @Nullable RootPath path, BiConsumer<History, Double> receiver) {
    Map<HolderKey, Double> heirs =
        known(path)
            .map(holder -> Map.of(holder, 1.0))
            .or(() -> Optional.ofNullable(deadBySite.get(site)))
            .or(() -> Optional.ofNullable(liveBySite.get(site)))
            .orElseGet(() -> rareByOrigin.getOrDefault(site.origin(), Map.of()));
    double total = Lists.sum(heirs.values(), Double::doubleValue);
    heirs.forEach((holder, bytes) -> receiver.accept(histories.get(holder), bytes / total));
  }

  private static void count(
      Map<Site, Map<HolderKey, Double>> table, Site site, HolderKey holder, long bytes) {
    table
        .computeIfAbsent(site, s -> new LinkedHashMap<>())
        .merge(holder, (double) Math.max(1, bytes), Double::sum);
  }
}
