package dev.linger.events.verdict.group;

import dev.linger.events.Category;
import dev.linger.events.Holder;
import dev.linger.events.HolderHistory;
import dev.linger.events.Retention;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Joins the holders that one bug fills. That comes before the floor is applied, since each of them
 * may be too small to count.
 */
public final class Groups {
  /**
   * What a holder has gained and kept, by itself.
   *
   * @param age for how long it has grown, if that began while the application was already at work;
   *     otherwise zero
   */
  public record Gain(Extent extent, long age) {
    public static final Gain NONE = new Gain(Extent.NONE, 0);

    private boolean beganWith(Gain other) {
      return age > 0 && Math.abs(age - other.age) <= (double) age * Limits.SAME_ONSET;
    }
  }

  /** How much of a gain there is. */
  public enum Extent {
    NONE,
    /** It has not gone on. */
    PAST,
    /** It goes on, and is below the floor. */
    SMALL,
    LARGE
  }

  /**
   * What a holder can have in common with others.
   *
   * @param marks that make two holders one: their field, their main site, or that of their loaders
   * @param hints that do so for a holder that is too small by itself: its owner, or its main method
   * @param sharers the other holders of its objects
   * @param makers the methods that make its descriptors or classes
   */
  private record Member(
      Holding holding,
      Gain gain,
      Set<Object> marks,
      Set<Object> hints,
      Set<HolderKey> sharers,
      Set<String> makers) {
    Extent extent() {
      return gain.extent;
    }
  }

  private final Holdings holdings;
  private final List<Retention> retentions;

  private Groups(Holdings holdings, List<Retention> retentions) {
    this.holdings = holdings;
    this.retentions = retentions;
  }

  /** Each holding is in one of the groups. */
  public static List<List<Holding>> of(
      Holdings holdings, List<Retention> retentions, Function<Holding, Gain> gains) {
    Groups groups = new Groups(holdings, retentions);
    List<Member> members =
        new ArrayList<>(Lists.map(holdings.all(), one -> groups.member(one, gains.apply(one))));
    members.sort(Comparator.comparing(Member::extent).reversed());
    List<List<Holding>> all = new ArrayList<>();
    while (!members.isEmpty()) {
      List<Member> group = new ArrayList<>(List.of(members.remove(0)));
      for (int i = 0; i < group.size() && group.get(i).extent() != Extent.NONE; i++) {
        Member member = group.get(i);
        members.removeIf(other -> belongsWith(other, member) && group.add(other));
        group.subList(i + 1, group.size()).sort(Comparator.comparing(Member::extent).reversed());
      }
      all.add(Lists.map(group, Member::holding));
    }
    return joinedByOnset(all, holdings.now(), gains);
  }

  /**
   * Holders that share objects take them from each other, so only their sum shows when it began.
   */
  private static List<List<Holding>> joinedByOnset(
      List<List<Holding>> groups, long now, Function<Holding, Gain> gains) {
    List<List<Holding>> joined = new ArrayList<>();
    List<Gain> onsets = new ArrayList<>();
    for (List<Holding> group : groups) {
      Holding sum = group.size() == 1 ? group.get(0) : Holding.sum(group, now);
      Gain gain = sum.key().soft() ? Gain.NONE : gains.apply(sum);
      Optional<Gain> same = gain.age == 0 ? Optional.empty() : Lists.first(onsets, gain::beganWith);
      if (same.isPresent()) {
        joined.get(onsets.indexOf(same.orElseThrow())).addAll(group);
      } else {
        joined.add(new ArrayList<>(group));
        onsets.add(gain);
      }
    }
    return joined;
  }

  private static boolean belongsWith(Member other, Member member) {
    HolderKey one = member.holding.key();
    HolderKey two = other.holding.key();
    // What is held softly is excused, and that must not extend to what is held beside it.
    if (one.soft() != two.soft()) {
      return false;
    }
    // A search counts a shared object for the first holder that it comes to, which can change.
    if (member.sharers.contains(two) || other.sharers.contains(one)) {
      return true;
    }
    if (member.extent() == Extent.PAST || other.extent().compareTo(Extent.PAST) <= 0) {
      return !Collections.disjoint(member.marks, other.marks);
    }
    return one.isRelatedTo(two)
        || member.gain.beganWith(other.gain)
        || !Collections.disjoint(member.marks, other.marks)
        || comesWith(member, other)
        || comesWith(other, member)
        || (other.extent() == Extent.SMALL
            && (!Collections.disjoint(member.hints, other.hints)
                || isInLockstep(member.holding, other.holding)));
  }

  private Member member(Holding holding, Gain gain) {
    Member member =
        new Member(
            holding, gain, new HashSet<>(), new HashSet<>(), new HashSet<>(), new HashSet<>());
    if (gain.extent() == Extent.NONE) {
      return member;
    }
    List<Sample> live = holding.live();
    member.marks.add(holding.key().fingerprint());
    member.hints.add(holding.key().owner());
    for (List<Sample> part : List.of(live, Samples.only(live, Category.CLASS_LOADER))) {
      Lists.first(Samples.heaviest(part, Sample::site))
          .map(Sample::site)
          .filter(site -> !site.stack().isEmpty())
          .ifPresent(
              site -> {
                member.marks.add(site);
                member.hints.add(List.of(site.category(), site.family()));
              });
    }
    // Only the JVM knows which of them has which locals.
    if (Lists.any(live, sample -> sample.site().type().equals("java.lang.VirtualThread"))
        || holding.key().names().get(0).endsWith(RootPath.VIRTUAL_THREAD)) {
      member.marks.add(RootPath.VIRTUAL_THREAD);
    }
    for (Holder found : Lists.filter(holding.listed(), found -> found.entries() < 0)) {
      // Two fields of one object that lead to the same types, and to no collection, end one list.
      Lists.filter(
              found.path().steps(),
              step -> step.role() == Step.Role.FIELD && step.name().equals(found.name()))
          .forEach(step -> member.marks.add(List.of(step.owner(), new HashSet<>(found.types()))));
    }
    for (Sample item : gain.extent() == Extent.LARGE ? Samples.counted(live) : List.<Sample>of()) {
      member.makers.add(Site.method(item.site().caller()));
    }
    addSharers(member, live);
    return member;
  }

  private void addSharers(Member member, List<Sample> live) {
    List<RootPath> others = new ArrayList<>();
    live.forEach(sample -> Optional.ofNullable(sample.otherPath()).ifPresent(others::add));
    Lists.group(others, holdings::keyOf)
        .forEach(
            (other, shared) -> {
              if (shared.size() >= Math.max(Limits.SHARED_SAMPLES, live.size() / 100)) {
                member.sharers.add(other);
              }
            });
    // Without counts, only the sum tells growth from memory that searches now reach another way.
    Lists.largest(Lists.group(live, Sample::site).values(), site -> Lists.sum(site, Sample::weight))
        .map(site -> site.get(0))
        .filter(member.holding.uncounted().live()::contains)
        .ifPresent(sample -> member.sharers.addAll(holdings.formerHolders(sample.site())));
    String name = member.holding.path().map(member.holding.key()::nameOn).orElse("");
    for (Retention found : Lists.filter(retentions, r -> r.holder().equals(name))) {
      member.sharers.addAll(Lists.map(found.alsoHeldBy(), holdings::keyOf));
    }
  }

  /** Whether the code that makes one's descriptors or classes makes most of the other too. */
  private static boolean comesWith(Member memory, Member items) {
    List<Sample> live = items.makers.isEmpty() ? List.of() : memory.holding.live();
    List<Sample> along =
        Lists.filter(
            live,
            s -> Lists.any(s.site().stack(), frame -> items.makers.contains(Site.method(frame))));
    return Lists.sum(along, Sample::weight) * Limits.MARGIN > Lists.sum(live, Sample::weight);
  }

  /** Whether their collections have gained as many entries, and too many for that to be chance. */
  private static boolean isInLockstep(Holding one, Holding other) {
    for (HolderHistory first : one.counts()) {
      for (HolderHistory second : other.counts()) {
        long since = Math.max(middle(first), middle(second));
        double gained = entriesSince(first, since);
        if (gained * Limits.LOCKSTEP >= 1
            && Math.abs(gained - entriesSince(second, since)) <= gained * Limits.LOCKSTEP) {
          return true;
        }
      }
    }
    return false;
  }

  private static long middle(HolderHistory history) {
    return history.times().isEmpty() ? 0 : history.times().get(history.times().size() / 2);
  }

  private static double entriesSince(HolderHistory history, long since) {
    int count = Math.min(history.entries().size(), history.entryTimes().size());
    int before = Lists.filter(history.entryTimes(), time -> time <= since).size() - 1;
    return before < 0 || before >= count
        ? 0
        : (double) (history.entries().get(count - 1) - history.entries().get(before));
  }
}
