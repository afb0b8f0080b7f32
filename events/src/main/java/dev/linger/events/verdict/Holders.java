package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Step;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Decides which holder a sample belongs to.
 *
 * <p>A path runs from objects of which there are few (a registry, a service) to objects of which
 * there are many (entries, sessions). The holder is the path up to the last field of the few.
 * Memory behind a series of class loaders belongs to whatever pins them, and memory without a path
 * to the code that allocated it.
 */
final class Holders {
  private static final int FEW = 8;
  private static final int SERIES_OF_LOADERS = 3;

  private final List<List<String>> pins = new ArrayList<>();
  private final IdentityHashMap<RootPath, Holder> byPath = new IdentityHashMap<>();

  /**
   * A holder's identity.
   *
   * @param names its root and named fields, in a form that is the same in every run
   * @param family the names up to the last field's owner, if there are several such owners
   */
  record Holder(List<String> names, List<String> family, boolean soft, boolean pinsLoaders) {
    boolean isRelatedTo(Holder other) {
      return startsWith(names, other.names)
          || startsWith(other.names, names)
          || (!family.isEmpty() && family.equals(other.family));
    }
  }

  Holders(List<Sample> loaders, long now) {
    Map<List<String>, List<Sample>> alike = new LinkedHashMap<>();
    for (Sample loader : loaders) {
      RootPath path = loader.path();
      if (loader.isLive() && path != null && path.kind() != RootPath.Kind.UNSEEN && !path.soft()) {
        alike.computeIfAbsent(names(path, path.steps().size()), k -> new ArrayList<>()).add(loader);
      }
    }
    for (List<Sample> series : alike.values()) {
      var births = series.stream().mapToLong(Sample::bornAt).summaryStatistics();
      if (series.size() >= SERIES_OF_LOADERS && births.getMax() - births.getMin() >= now / 32) {
        RootPath path = Objects.requireNonNull(series.get(0).path());
        pins.add(names(path, lastOfFew(path, Math.min(FEW, series.size() - 1)) + 1));
      }
    }
  }

  Holder of(Sample sample) {
    RootPath path = sample.path();
    if (path == null || sample.site().category() == Category.THREAD_STACK) {
      return ofCode(sample.site());
    }
    return of(path);
  }

  private static Holder ofCode(Site site) {
    String caller = Fingerprint.stable(Site.method(site.caller()));
    return new Holder(List.of(site.category() + " " + caller), List.of(), false, false);
  }

  Holder of(RootPath path) {
    return byPath.computeIfAbsent(path, this::classify);
  }

  private Holder classify(RootPath whole) {
    List<String> all = names(whole, whole.steps().size());
    for (List<String> pin : pins) {
      if (!whole.soft() && startsWith(all, pin)) {
        return new Holder(pin, List.of(), false, true);
      }
    }
    RootPath path = whole.fromLastStatic();
    List<Step> steps = path.steps();
    int last = lastOfFew(path, FEW);
    List<String> names = names(path, last + 1);
    if (last < 0 || !steps.get(last).isNamed()) {
      return new Holder(names, List.of(), path.soft(), false);
    }
    Step field = steps.get(last);
    List<String> owner = names(path, last);
    owner.add(Fingerprint.stable(field.owner()));
    Optional<Step> link =
        steps.stream().skip(last + 1L).filter(Step::isNamed).findFirst().filter(Step::repeated);
    if (link.isPresent()) {
      // A linked list is entered at its head and at its tail, and is still one holder.
      names = new ArrayList<>(owner);
      names.add(Fingerprint.stable(link.get().owner()));
    }
    boolean several = field.role() == Step.Role.FIELD && field.instances() > 1;
    return new Holder(names, several ? owner : List.of(), path.soft(), false);
  }

  /** The index of the last field whose owner is rare, or else of the first step. */
  private static int lastOfFew(RootPath path, int few) {
    List<Step> steps = path.steps();
    for (int i = steps.size() - 1; i > 0; i--) {
      if (steps.get(i).isNamed() && steps.get(i).instances() <= few && !steps.get(i).repeated()) {
        return i;
      }
    }
    return steps.isEmpty() ? -1 : 0;
  }

  private static List<String> names(RootPath path, int steps) {
    List<String> names = new ArrayList<>();
    if (!path.root().isEmpty()) {
      names.add(Fingerprint.withoutNumbers(path.root()));
    }
    path.steps().stream()
        .limit(steps)
        .filter(Step::isNamed)
        .forEach(step -> names.add(Fingerprint.stable(step.text())));
    return names;
  }

  private static boolean startsWith(List<String> names, List<String> prefix) {
    return names.size() >= prefix.size() && names.subList(0, prefix.size()).equals(prefix);
  }
}
