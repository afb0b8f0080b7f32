package dev.linger.agent.sampling;

import dev.linger.agent.host.HeapRoom;
import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Turnover;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The births and deaths of samples that survived for a time, by site and path. When the run
 * outgrows its periods, neighbours merge; when it has too many rows, the smallest lose their
 * stacks.
 */
public final class DeathHistory {
  private static final int PERIODS = 96;

  /** A row takes about 1.5 KB, so the rows take at most a seventh of Linger's heap. */
  private static final long MOST_ROWS = HeapRoom.allowance() / 11_000;

  private static final Site OTHER = new Site(Category.HEAP, "(other)", List.of());

  private Map<Key, Row> rows = new HashMap<>();
  private long period = 125;

  private record Key(Site site, @Nullable RootPath path) {}

  private static final class Row {
    final float[] born = new float[PERIODS];
    final float[] died = new float[PERIODS];
    final float[] variance = new float[PERIODS];

    double bytes() {
      double sum = 0;
      for (float bytes : died) {
        sum += bytes;
      }
      return sum;
    }

    Row plus(Row other) {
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

  public void died(Tracked sample, long diedAt) {
    while (Math.max(diedAt, sample.bornAt) >= period * PERIODS) {
      rows.values().forEach(Row::halve);
      period *= 2;
    }
    if (rows.size() >= MOST_ROWS) {
      fold(key -> new Key(key.site().origin(), key.path()));
    }
    if (rows.size() >= MOST_ROWS) {
      fold(key -> new Key(OTHER, null));
    }
    Row row = rows.computeIfAbsent(new Key(sample.site(), sample.path()), key -> new Row());
    int first = (int) (sample.bornAt / period);
    int last = Math.max(first, (int) (diedAt / period));
    row.born[first] += (float) sample.weight;
    row.died[last] += (float) sample.weight;
    for (int i = first; i < last; i++) {
      row.variance[i] += (float) (sample.weight * sample.weight);
    }
  }

  /** Moves the smaller half of the rows to coarser keys. */
  private void fold(UnaryOperator<Key> coarser) {
    List<Map.Entry<Key, Row>> bySize = new ArrayList<>(rows.entrySet());
    bySize.sort(Comparator.comparingDouble(entry -> entry.getValue().bytes()));
    Map<Key, Row> folded = new HashMap<>();
    for (int i = 0; i < bySize.size(); i++) {
      Key key = bySize.get(i).getKey();
      folded.merge(
          i < bySize.size() / 2 ? coarser.apply(key) : key, bySize.get(i).getValue(), Row::plus);
    }
    rows = folded;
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
                    period,
                    copy(row.born, periods),
                    copy(row.died, periods),
                    copy(row.variance, periods))));
    return turnover;
  }

  /** Boxes on demand: a dump is most wanted when the heap is nearly full. */
  private static List<Long> copy(float[] values, int length) {
    float[] copy = Arrays.copyOf(values, length);
    return new java.util.AbstractList<>() {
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
