package dev.linger.events.verdict.group;

import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.verdict.common.Fingerprint;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which holder a sample belongs to.
 *
 * <p>The holder is the path up to its {@linkplain RootPath#holderStep holding step}. Memory behind
 * a series of class loaders belongs to whatever pins them, and memory without a path to the code
 * that allocated it.
 */
final class Holders {

  private final List<List<String>> pins = new ArrayList<>();

  /** The holders of linked lists, by the names up to each field through which one is entered. */
  private final Map<List<String>, HolderKey> lists = new HashMap<>();

  private final IdentityHashMap<RootPath, HolderKey> byPath = new IdentityHashMap<>();

  Holders(List<Sample> loaders, long now) {
    Map<List<String>, List<Sample>> alike = new LinkedHashMap<>();
    for (Sample loader : loaders) {
      RootPath path = loader.path();
      if (loader.isLive()
          && loader.site().category() == Category.CLASS_LOADER
          && path != null
          && path.kind() != RootPath.Kind.UNSEEN
          && !path.soft()) {
        alike
            .computeIfAbsent(Fingerprint.names(path, path.steps().size()), k -> new ArrayList<>())
            .add(loader);
      }
    }
    for (List<Sample> series : alike.values()) {
      LongSummaryStatistics births = Samples.births(series);
      if (series.size() >= Limits.SERIES_OF_LOADERS
          && births.getMax() - births.getMin() >= now / 32) {
        RootPath path = Objects.requireNonNull(series.get(0).path());
        int holder = path.holderStep(Math.min(RootPath.FEW, series.size() - 1));
        pins.add(Fingerprint.names(path, beforeCollection(path, holder) + 1));
      }
    }
  }

  /**
   * The last field from a step on that leads to a single object. Nothing can pile up before it,
   * however many other objects have the same field.
   */
  static int beforeCollection(RootPath path, int from) {
    int last = from;
    for (int i = from + 1; i < path.steps().size(); i++) {
      Step step = path.steps().get(i);
      boolean linksObjects =
          step.repeated() && (i + 1 == path.steps().size() || path.steps().get(i + 1).isNamed());
      if (linksObjects || step.role() == Step.Role.ELEMENT) {
        return last;
      }
      last = step.isNamed() ? i : last;
    }
    return from;
  }

  HolderKey of(Sample sample) {
    RootPath path = sample.path();
    if (path == null || sample.site().category() == Category.THREAD_STACK) {
      return ofCode(sample.site());
    }
    return of(path);
  }

  /**
   * A library's native methods keep their memory apart, and one's buffer that fills and empties
   * must not hide another's leak. They share a fingerprint, so those that grow are joined again.
   */
  private static HolderKey ofCode(Site site) {
    String caller = site.category() + " " + Fingerprint.stable(site.family());
    List<String> names =
        site.nativeMethod().isEmpty() ? List.of(caller) : List.of(site.nativeMethod(), caller);
    return new HolderKey(names, 1, List.of(), false, false);
  }

  HolderKey of(RootPath path) {
    return byPath.computeIfAbsent(path, this::classify);
  }

  private HolderKey classify(RootPath whole) {
    List<String> all = Fingerprint.names(whole, whole.steps().size());
    for (List<String> pin : pins) {
      if (!whole.soft() && Lists.startsWith(all, pin)) {
        return new HolderKey(pin, 1, List.of(), false, true);
      }
    }
    RootPath path = whole.fromLastStatic();
    List<Step> steps = path.steps();
    int last = path.holderStep();
    List<String> names = Fingerprint.names(path, last + 1);
    if (last < 0 || !steps.get(last).isNamed()) {
      return new HolderKey(names.isEmpty() ? List.of("") : names, 1, List.of(), path.soft(), false);
    }
    Step field = steps.get(last);
    List<String> owner = Fingerprint.names(path, last);
    owner.add(Fingerprint.stable(field.owner()));
    Optional<Step> link =
        Lists.first(steps.subList(last + 1, steps.size()), Step::isNamed).filter(Step::repeated);
    boolean several = field.role() == Step.Role.FIELD && field.instances() > 1;
    List<String> family = several ? owner : List.of();
    if (link.isPresent() && !path.soft()) {
      // A linked list is entered at its head and at its tail, and is still one holder.
      List<String> list = new ArrayList<>(owner);
      list.add(Fingerprint.stable(link.get().owner()));
      lists.putIfAbsent(names, new HolderKey(list, 2, family, false, false));
    }
    HolderKey plain = new HolderKey(names, 1, family, path.soft(), false);
    return path.soft() ? plain : lists.getOrDefault(names, plain);
  }

  /** Takes note of the linked lists on these paths, which a path that ends early does not show. */
  void learn(List<Sample> samples) {
    Set<RootPath> paths = Collections.newSetFromMap(new IdentityHashMap<>());
    samples.forEach(
        sample -> Optional.ofNullable(sample.path()).filter(paths::add).ifPresent(this::classify));
  }
}
