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
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Decides which holder a sample belongs to.
 *
 * <p>The holder is the path up to its {@linkplain RootPath#holderStep holding step}. Memory behind
 * a series of class loaders belongs to whatever pins them, and memory without a path to the code
 * that allocated it.
 */
final class Holders {
  private static final int SERIES_OF_LOADERS = 3;

  private final List<List<String>> pins = new ArrayList<>();
  private final IdentityHashMap<RootPath, HolderKey> byPath = new IdentityHashMap<>();

  /**
   * A holder's identity.
   *
   * @param names its root and named fields, in a form that is the same in every run
   * @param ending how many of the last names tell it from others, whichever way led to it
   * @param family the names up to the last field's owner, if there are several such owners
   */
  record HolderKey(
      List<String> names, int ending, List<String> family, boolean soft, boolean pinsLoaders) {
    /** A static field that refers to the holder's owner is part of it, since it cannot vary. */
    String fingerprint() {
      boolean underStatic = names.size() == ending + 1 && names.get(0).startsWith("static ");
      return Fingerprint.of(
          names.subList(underStatic ? 0 : Math.max(0, names.size() - ending), names.size()));
    }

    /** What the holder is called on one of its paths. */
    String nameOn(RootPath path) {
      for (Step step : path.steps()) {
        if (pinsLoaders && Fingerprint.stable(step.text()).equals(names.get(names.size() - 1))) {
          return step.name();
        }
      }
      return path.holder();
    }

    /** Whether the two are fields of one object. */
    boolean isSiblingOf(HolderKey other) {
      int last = names.size() - 1;
      return last > 0
          && other.names.size() == names.size()
          && names.subList(0, last).equals(other.names.subList(0, last))
          && ownerOf(names.get(last)).equals(ownerOf(other.names.get(last)));
    }

    private static String ownerOf(String field) {
      return field.substring(0, field.lastIndexOf('.') + 1);
    }

    boolean isRelatedTo(HolderKey other) {
      return startsWith(names, other.names)
          || startsWith(other.names, names)
          || (!family.isEmpty() && family.equals(other.family));
    }
  }

  Holders(List<Sample> loaders, long now) {
    Map<List<String>, List<Sample>> alike = new LinkedHashMap<>();
    for (Sample loader : loaders) {
      RootPath path = loader.path();
      if (loader.isLive()
          && loader.site().category() == Category.CLASS_LOADER
          && path != null
          && path.kind() != RootPath.Kind.UNSEEN
          && !path.soft()) {
        alike.computeIfAbsent(names(path, path.steps().size()), k -> new ArrayList<>()).add(loader);
      }
    }
    for (List<Sample> series : alike.values()) {
      LongSummaryStatistics births = new LongSummaryStatistics();
      series.forEach(loader -> births.accept(loader.bornAt()));
      if (series.size() >= SERIES_OF_LOADERS && births.getMax() - births.getMin() >= now / 32) {
        RootPath path = Objects.requireNonNull(series.get(0).path());
        int holder = path.holderStep(Math.min(RootPath.FEW, series.size() - 1));
        pins.add(names(path, beforeCollection(path, holder) + 1));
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

  private static HolderKey ofCode(Site site) {
    String caller = Fingerprint.stable(site.family());
    return new HolderKey(List.of(site.category() + " " + caller), 1, List.of(), false, false);
  }

  HolderKey of(RootPath path) {
    return byPath.computeIfAbsent(path, this::classify);
  }

  private HolderKey classify(RootPath whole) {
    List<String> all = names(whole, whole.steps().size());
    for (List<String> pin : pins) {
      if (!whole.soft() && startsWith(all, pin)) {
        return new HolderKey(pin, 1, List.of(), false, true);
      }
    }
    RootPath path = whole.fromLastStatic();
    List<Step> steps = path.steps();
    int last = path.holderStep();
    List<String> names = names(path, last + 1);
    if (last < 0 || !steps.get(last).isNamed()) {
      return new HolderKey(names, 1, List.of(), path.soft(), false);
    }
    Step field = steps.get(last);
    List<String> owner = names(path, last);
    owner.add(Fingerprint.stable(field.owner()));
    Optional<Step> link =
        Lists.first(steps.subList(last + 1, steps.size()), Step::isNamed).filter(Step::repeated);
    if (link.isPresent()) {
      // A linked list is entered at its head and at its tail, and is still one holder.
      names = new ArrayList<>(owner);
      names.add(Fingerprint.stable(link.get().owner()));
    }
    boolean several = field.role() == Step.Role.FIELD && field.instances() > 1;
    return new HolderKey(
        names, link.isPresent() ? 2 : 1, several ? owner : List.of(), path.soft(), false);
  }

  /** The fingerprint that the first release gave to a leak with this path. */
  static String formerFingerprint(RootPath whole) {
    RootPath path = whole.fromLastStatic();
    List<Step> steps = Lists.filter(path.steps(), s -> s.role() != Step.Role.THREAD_LOCAL);
    RootPath former = new RootPath(path.kind(), path.root(), path.soft(), steps);
    List<String> names = names(former, Math.max(0, former.holderStep()) + 1);
    return Fingerprint.of(names.subList(Math.max(0, names.size() - 3), names.size()));
  }

  private static List<String> names(RootPath path, int steps) {
    List<String> names = new ArrayList<>();
    if (!path.root().isEmpty()) {
      names.add(Fingerprint.withoutNumbers(path.root()));
    }
    Lists.filter(path.steps().subList(0, Math.min(steps, path.steps().size())), Step::isNamed)
        .forEach(step -> names.add(Fingerprint.stable(step.text())));
    return names;
  }

  private static boolean startsWith(List<String> names, List<String> prefix) {
    return names.size() >= prefix.size() && names.subList(0, prefix.size()).equals(prefix);
  }
}
