package dev.linger.agent.sampling;

import dev.linger.agent.host.HeapRoom;
import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.Turnover;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The births and deaths of samples that survived for a time, by site and path, in bounded memory.
 *
 * <p>When the run outgrows its periods, neighbours merge. When there are too many rows, they merge
 * too: first the paths through one holder, then the stacks of the lighter rows, and last their
 * sites. A holder whose deaths went missing would look like a leak, so rows keep their holder
 * throughout. Only if the holders alone would fill half of the rows do the lightest lose theirs.
 */
public final class DeathHistory {
  private static final int PERIODS = 96;

  /** A row takes about 1.5 KB, so the rows take at most a seventh of Linger's heap. */
  private static final int ALLOWANCE_PER_ROW = 11_000;

  private static final Site OTHER = new Site(Category.HEAP, "(other)", List.of());

  private final int mostRows;
  private final Map<Key, Row> rows = new HashMap<>();
  private long period = 125;

  private record Key(Site site, @Nullable RootPath path) {
    /** The key at a coarser site. Without a path of its own, it takes its site's usual one. */
    Key at(Site coarser, Map<Site, RootPath> usualPaths) {
      return new Key(coarser, path == null ? usualPaths.get(site) : path);
    }
  }

  /** All that has died in one holder, and the path that stands for it. */
  private record HolderDeaths(RootPath path, double bytes) {
    HolderDeaths plus(HolderDeaths heavier) {
      return new HolderDeaths(heavier.path, bytes + heavier.bytes);
    }
  }

  private static final class Row {
    final float[] born = new float[PERIODS];
    final float[] died = new float[PERIODS];
    final float[] variance = new float[PERIODS];
    double bytes;
    double provenBytes;

    Row plus(Row other) {
      bytes += other.bytes;
      provenBytes += other.provenBytes;
      for (int i = 0; i < PERIODS; i++) {
        born[i] += other.born[i];
        died[i] += other.died[i];
        variance[i] += other.variance[i];
      }
      return this;
    }

    void halve() {
      for (int i = 0; i < PERIODS; i++) {
        boolean used = i < PERIODS / 2;
        born[i] = used ? born[2 * i] + born[2 * i + 1] : 0;
        died[i] = used ? died[2 * i] + died[2 * i + 1] : 0;
        variance[i] = used ? variance[2 * i + 1] : 0;
      }
    }
  }

  public DeathHistory() {
    this((int) (HeapRoom.allowance() / ALLOWANCE_PER_ROW));
  }

  DeathHistory(int mostRows) {
    this.mostRows = mostRows;
  }

  public void died(Tracked sample, long diedAt) {
    while (Math.max(diedAt, sample.bornAt) >= period * PERIODS) {
      rows.values().forEach(Row::halve);
      period *= 2;
    }
    if (rows.size() >= mostRows) {
      fold();
    }
    Row row = rows.computeIfAbsent(new Key(sample.site(), sample.path()), key -> new Row());
    int first = (int) (sample.bornAt / period);
    int last = Math.max(first, (int) (diedAt / period));
    row.bytes += sample.weight;
    row.provenBytes += sample.evidence.wasProven() ? sample.weight : 0;
    row.born[first] += (float) sample.weight;
    row.died[last] += (float) sample.weight;
    for (int i = first; i < last; i++) {
      row.variance[i] += (float) (sample.weight * sample.weight);
    }
  }

  /** Frees a quarter of the rows. */
  private void fold() {
    Map<List<String>, HolderDeaths> holders = new HashMap<>();
    for (Key key : lightestFirst()) {
      Row row = Objects.requireNonNull(rows.get(key));
      RootPath path = key.path();
      if (path != null) {
        holders.merge(holderOf(path), new HolderDeaths(path, row.bytes), HolderDeaths::plus);
      }
    }
    Map<Site, RootPath> usualPaths = new HashMap<>();
    for (Key key : lightestFirst()) {
      if (key.path() != null) {
        RootPath shared = Objects.requireNonNull(holders.get(holderOf(key.path()))).path();
        usualPaths.put(key.site(), shared);
        move(key, new Key(key.site(), shared));
      }
    }
    // Deaths without a path go with the rest of their site, which cannot be told once it is gone.
    coarsen(rows.size() / 2, key -> key.at(key.site().origin(), usualPaths));
    Set<RootPath> kept = heaviest(holders.values(), mostRows / 2);
    coarsen(
        rows.size(),
        key -> {
          Key coarse = key.at(OTHER, usualPaths);
          return kept.contains(coarse.path()) ? coarse : new Key(OTHER, null);
        });
  }

  /** Moves at most so many rows to coarser keys, from the lightest up, until enough are free. */
  private void coarsen(int most, UnaryOperator<Key> coarser) {
    List<Key> keys = lightestFirst();
    for (int i = 0; i < most && rows.size() > mostRows * 3 / 4; i++) {
      move(keys.get(i), coarser.apply(keys.get(i)));
    }
  }

  private void move(Key from, Key to) {
    rows.merge(to, Objects.requireNonNull(rows.remove(from)), Row::plus);
  }

  private List<Key> lightestFirst() {
    List<Key> keys = new ArrayList<>(rows.keySet());
    keys.sort(Comparator.comparingDouble(key -> Objects.requireNonNull(rows.get(key)).bytes));
    return keys;
  }

  private static Set<RootPath> heaviest(Collection<HolderDeaths> holders, int most) {
    List<HolderDeaths> sorted = new ArrayList<>(holders);
    sorted.sort(Comparator.comparingDouble(HolderDeaths::bytes));
    Set<RootPath> paths = new HashSet<>();
    for (int i = Math.max(0, sorted.size() - most); i < sorted.size(); i++) {
      paths.add(sorted.get(i).path());
    }
    return paths;
  }

  /** What all paths through one holder share. Their ends and their counts of instances differ. */
  private static List<String> holderOf(RootPath path) {
    List<String> names = new ArrayList<>();
    names.add(path.soft() ? "soft" : "strong");
    names.add(RootPath.holderName(path.root()));
    for (Step step : path.steps().subList(0, path.holderStep() + 1)) {
      if (step.isNamed()) {
        names.add(step.text());
      }
    }
    return names;
  }

  public List<Turnover> snapshot(long now) {
    int periods = (int) Math.min(PERIODS, now / period + 1);
    List<Turnover> turnover = new ArrayList<>();
    rows.forEach(
        (key, row) ->
            turnover.add(
                new Turnover(
                    key.site(),
                    key.path(),
                    2 * row.provenBytes >= row.bytes,
                    period,
                    copy(row.born, periods),
                    copy(row.died, periods),
                    copy(row.variance, periods))));
    return turnover;
  }

  /** Boxes on demand: a dump is most wanted when the heap is nearly full. */
  private static List<Long> copy(float[] values, int length) {
    float[] copy = Arrays.copyOf(values, length);
    return new AbstractList<>() {
      @Override
      public Long get(int index) {
        return (long) copy[index];
      }

      @Override
      public int size() {
        return copy.length;
      }
    };
  }
}
