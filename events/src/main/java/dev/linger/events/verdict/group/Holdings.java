package dev.linger.events.verdict.group;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Holder;
import dev.linger.events.HolderHistory;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.Turnover;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sorts an emission's samples and counts by holder. Live samples name their holder; dead ones do
 * only if a search once reached them. The others are shared among the holders that their site
 * feeds, because a cache whose deaths went missing would look like a leak.
 */
public final class Holdings {
  /** A site with so few live samples stands in for like sites that have none. */
  private static final int RARE = 2;

  private final Holders holders;
  private final Map<HolderKey, History> histories = new LinkedHashMap<>();
  private final Map<Site, Map<HolderKey, Double>> liveBySite = new HashMap<>();
  private final Map<Site, Map<HolderKey, Double>> deadBySite = new HashMap<>();
  private final Map<Site, Map<HolderKey, Double>> rareByOrigin = new HashMap<>();

  private final Map<HolderKey, List<Holder>> listed = new LinkedHashMap<>();
  private final Map<HolderKey, List<HolderHistory>> counts = new HashMap<>();

  /** The names under which format version 2 has counted all holders together. */
  private final Set<String> sharedNames = new HashSet<>();

  private final long now;

  public Holdings(Emission emission) {
    now = emission.run().elapsed();
    holders = new Holders(emission.loaders(), now);
    List<Sample> samples = emission.samples();
    holders.learn(samples);
    addLive(Lists.filter(samples, Sample::isLive));
    listed.putAll(Lists.group(emission.holders(), holder -> holders.of(holder.path())));
    listed.keySet().forEach(key -> histories.putIfAbsent(key, new History(now)));
    addDead(
        Lists.filter(samples, s -> s.liveness() == Sample.Liveness.UNREACHED), emission.turnover());
    addCounts(emission.holderHistories());
  }

  public List<Holding> all() {
    return Lists.map(histories.entrySet(), holder -> holding(holder.getKey(), holder.getValue()));
  }

  long now() {
    return now;
  }

  public HolderKey keyOf(RootPath path) {
    return holders.of(path);
  }

  /** The holders in which objects of a site have died, and which have none of them now. */
  Set<HolderKey> formerHolders(Site site) {
    Set<HolderKey> former = new HashSet<>(deadBySite.getOrDefault(site, Map.of()).keySet());
    former.removeAll(liveBySite.getOrDefault(site, Map.of()).keySet());
    return former;
  }

  private Holding holding(HolderKey key, History history) {
    List<HolderHistory> counted = counts.getOrDefault(key, List.of());
    List<Holder> found = listed.getOrDefault(key, List.of());
    boolean inCounts =
        !counted.isEmpty()
            || (key.pinsLoaders() && isCountedAbove(history))
            || Lists.any(found, one -> sharedNames.contains(one.name()));
    Predicate<Site> isCounted = site -> inCounts && site.category() == Category.HEAP;
    return new Holding(
        key, counted, history.of(isCounted), history.of(one -> !isCounted.test(one)), found);
  }

  /** Searches know nothing of pins, and count what lies behind one for the holder on its path. */
  private boolean isCountedAbove(History history) {
    RootPath path = Samples.heaviestPath(Samples.only(history.live(), Category.HEAP));
    return path != null
        && Lists.any(
            counts.values(), all -> Lists.any(all, one -> one.holder().equals(path.holder())));
  }

  /**
   * A holder's name changes once its class has more than a few instances, and so can the way by
   * which a search comes to it. Counts under a former name go to where those objects are now.
   */
  private void addCounts(List<HolderHistory> all) {
    Map<String, Map<HolderKey, Double>> byName = new HashMap<>();
    listed.forEach(
        (key, found) -> found.forEach(one -> count(byName, one.name(), key, one.liveBytes())));
    histories.forEach(
        (key, history) -> {
          for (Sample sample : Samples.only(history.live(), Category.HEAP)) {
            namesBelow(key, sample.path())
                .forEach(name -> count(byName, name, key, sample.weight()));
          }
        });
    for (HolderHistory history : all) {
      Map<HolderKey, Double> heirs =
          new LinkedHashMap<>(byName.getOrDefault(history.holder(), Map.of()));
      heirs.keySet().removeIf(HolderKey::soft);
      if (history.path() == null) {
        sharedNames.add(history.holder());
      }
      known(history.path())
          .filter(key -> key.pinsLoaders() || heirs.containsKey(key))
          .or(() -> Lists.largest(heirs.entrySet(), Map.Entry::getValue).map(Map.Entry::getKey))
          .ifPresent(key -> counts.computeIfAbsent(key, k -> new ArrayList<>()).add(history));
    }
  }

  /** The names on a path, from its holder on. */
  private static List<String> namesBelow(HolderKey key, @Nullable RootPath path) {
    if (path == null) {
      return List.of();
    }
    List<String> names =
        new ArrayList<>(Lists.map(Lists.filter(path.steps(), Step::isNamed), Step::name));
    names.add(0, RootPath.holderName(path.root()));
    return names.subList(Math.max(0, names.indexOf(key.nameOn(path))), names.size());
  }

  private void addLive(List<Sample> live) {
    Map<Site, List<Sample>> bySite = Lists.group(live, Sample::site);
    // A search that was cut short leaves samples without a path. They go with the rest of their
    // site.
    Map<Site, HolderKey> usual = new HashMap<>();
    Lists.group(Lists.filter(live, sample -> sample.path() != null), Sample::site)
        .forEach(
            (site, held) ->
                usual.put(site, holders.of(Samples.heaviest(held, holders::of).get(0))));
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

  private static <K> void count(
      Map<K, Map<HolderKey, Double>> table, K key, HolderKey holder, long bytes) {
    table
        .computeIfAbsent(key, k -> new LinkedHashMap<>())
        .merge(holder, (double) Math.max(1, bytes), Double::sum);
  }
}
