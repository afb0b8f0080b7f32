package dev.linger.events.verdict.group;

import dev.linger.events.Holder;
import dev.linger.events.HolderHistory;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All the evidence about one holder, or about several together.
 *
 * @param key the holder, or the first of them
 * @param counts what searches found, under each name that its memory has had
 * @param counted the samples of that same memory
 * @param uncounted its other samples, such as those of native memory
 * @param listed how the latest search lists it
 */
public record Holding(
    HolderKey key,
    List<HolderHistory> counts,
    History counted,
    History uncounted,
    List<Holder> listed) {

  /** Joins one or more, at the time of their emission. */
  public static Holding sum(List<Holding> parts, long now) {
    Holding sum =
        new Holding(
            parts.get(0).key,
            new ArrayList<>(),
            new History(now),
            new History(now),
            new ArrayList<>());
    for (Holding part : parts) {
      sum.counts.addAll(part.counts);
      sum.counted.addAll(part.counted);
      sum.uncounted.addAll(part.uncounted);
      sum.listed.addAll(part.listed);
    }
    return sum;
  }

  public List<Sample> live() {
    List<Sample> live = new ArrayList<>(counted.live());
    live.addAll(uncounted.live());
    return live;
  }

  /** A path that leads to it, if any is known. */
  public Optional<RootPath> path() {
    return Lists.first(listed)
        .map(Holder::path)
        .or(() -> Optional.ofNullable(Samples.heaviestPath(live())));
  }
}
