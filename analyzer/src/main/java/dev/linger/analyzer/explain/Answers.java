package dev.linger.analyzer.explain;

import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Branch;
import dev.linger.events.Breakdown;
import dev.linger.events.Holder;
import dev.linger.events.OwnCode;
import dev.linger.events.Part;
import dev.linger.events.RootPath;
import dev.linger.events.State;
import dev.linger.events.Step;
import dev.linger.events.Suspect;
import dev.linger.events.ThreadSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a suspect or a holder keeps its memory, as far as a recording shows.
 *
 * @param tree the holder and the fields below it, in preorder; empty if they are not known
 * @param states all that were counted, with those that {@linkplain #telling tell} first
 * @param otherCauses those of the other holders that keep the same memory, and need a fix too
 * @param typical whether the memory in question is so much of the holder that its tree and its
 *     states speak for it
 */
public record Answers(
    List<Branch> tree,
    List<State> states,
    List<ThreadSet> threads,
    List<String> examples,
    List<String> addedAt,
    Optional<KnownCause> cause,
    List<KnownCause> otherCauses,
    boolean typical) {

  /** The answers for a leak or other growth, in the JVM that has most of it. */
  public static Answers of(Report report, Finding finding) {
    Instance jvm = report.largestIn(finding);
    Suspect suspect = finding.occurrences().get(0).suspect();

    Optional<Breakdown> breakdown =
        suspect.detection().withdrawn() ? Optional.empty() : breakdownOf(jvm, suspect);
    List<Branch> tree =
        breakdown.map(found -> subtree(found.branches(), suspect.holder())).orElse(List.of());
    long bytes =
        suspect.heldBy().parts().isEmpty()
            ? suspect.liveBytes()
            : suspect.heldBy().parts().stream()
                .filter(part -> part.holder().equals(suspect.holder()))
                .mapToLong(Part::liveBytes)
                .sum();
    boolean typical = !tree.isEmpty() && 3 * bytes >= tree.get(0).liveBytes();
    List<ThreadSet> threads =
        suspect.detection().withdrawn() ? List.of() : threads(jvm, suspect.holders());
    Facts facts =
        new Facts()
            .site(suspect.site(), report.ownCode())
            .loaders(suspect.metaspace().loaders() > 0)
            .threads(threads);
    List<String> addedAt = jvm.addedAt().getOrDefault(suspect.fingerprint(), List.of());
    facts.authors(suspect.holder(), addedAt, report.ownCode());
    if (suspect.path() != null) {
      facts.path(suspect.holder(), suspect.path());
    }
    if (typical) {
      breakdown.ifPresent(facts::contents);
    }
    Optional<KnownCause> cause = KnownCause.of(facts);
    List<KnownCause> others =
        suspect.heldBy().alsoHeldBy().stream()
            .flatMap(
                path ->
                    KnownCause.of(
                        new Facts()
                            .path(path.holder(), path)
                            .authors(path.holder(), List.of(), report.ownCode())
                            .loaders(suspect.metaspace().loaders() > 0))
                        .stream())
            .filter(other -> !cause.equals(Optional.of(other)))
            .distinct()
            .toList();
    return new Answers(
        tree,
        breakdown.map(Answers::states).orElse(List.of()),
        threads,
        List.of(),
        addedAt,
        cause,
        others,
        typical);
  }

  /** The answers for a holder, of which nothing says whether it leaks. */
  public static Answers of(Instance jvm, Holder holder) {
    Optional<Breakdown> breakdown =
        jvm.explanation().breakdowns().stream()
            .filter(
                found -> found.holder().equals(holder.name()) && found.path().equals(holder.path()))
            .findFirst();
    List<ThreadSet> threads =
        breakdown.isEmpty() ? List.of() : threads(jvm, List.of(holder.name()));
    boolean loaders =
        jvm.explanation().loaders().stream().anyMatch(some -> some.holder().equals(holder.name()));
    return new Answers(
        breakdown.map(Breakdown::branches).orElse(List.of()),
        breakdown.map(Answers::states).orElse(List.of()),
        threads,
        breakdown.map(Breakdown::examples).orElse(List.of()),
        List.of(),
        breakdown.flatMap(
            found ->
                KnownCause.of(
                    new Facts()
                        .path(holder.name(), found.mainPath())
                        .authors(holder.name(), List.of(), new OwnCode(jvm.run().packages()))
                        .contents(found)
                        .loaders(loaders)
                        .threads(threads))),
        List.of(),
        breakdown.isPresent());
  }

  /** A suspect is named after the field in which growth begins, which may be below a holder. */
  private static Optional<Breakdown> breakdownOf(Instance jvm, Suspect suspect) {
    RootPath path = suspect.path();
    return jvm.explanation().breakdowns().stream()
        .filter(found -> path != null && path.passes(found.holder()))
        .filter(found -> !subtree(found.branches(), suspect.holder()).isEmpty())
        .min(Comparator.comparing(found -> !sameField(found, path)));
  }

  /**
   * Two objects of one class can be two holders of one name, which the field before tells apart.
   */
  private static boolean sameField(Breakdown breakdown, @Nullable RootPath path) {
    return path != null
        && breakdown.path().fromLastStatic().steps().stream()
            .filter(Step::isNamed)
            .allMatch(step -> path.passes(step.name()));
  }

  private static List<Branch> subtree(List<Branch> tree, String step) {
    List<Branch> from = tree.stream().dropWhile(branch -> !branch.step().equals(step)).toList();
    return Stream.concat(
            from.stream().limit(1),
            from.stream().skip(1).takeWhile(branch -> branch.depth() > from.get(0).depth()))
        .toList();
  }

  private static List<State> states(Breakdown breakdown) {
    return Stream.concat(TellingStates.of(breakdown.states()).stream(), breakdown.states().stream())
        .distinct()
        .toList();
  }

  /** Where the thread that matters is known, the many that only look like it are left out. */
  private static List<ThreadSet> threads(Instance jvm, List<String> holders) {
    List<ThreadSet> all =
        jvm.explanation().threads().stream().filter(set -> holders.contains(set.holder())).toList();
    boolean user = all.stream().anyMatch(set -> set.relation() == ThreadSet.Relation.USER);
    boolean many = all.stream().anyMatch(set -> set.relation() == ThreadSet.Relation.ENTRY);
    boolean skewed =
        jvm.explanation().breakdowns().stream()
            .anyMatch(
                found ->
                    holders.contains(found.holder())
                        && found.branches().stream()
                            .limit(1)
                            .anyMatch(top -> 2 * top.largestBytes() >= top.liveBytes()));
    ThreadSet.Relation needless =
        many && !user && !skewed ? ThreadSet.Relation.ROOT : ThreadSet.Relation.ENTRY;
    List<ThreadSet> kept =
        all.stream().filter(set -> set.relation() != needless || set.virtual()).toList();
    return kept.isEmpty() ? all : kept;
  }

  /** The known causes of all that holds the memory, the holder's own first. */
  public List<KnownCause> causes() {
    return Stream.concat(cause.stream(), otherCauses.stream()).toList();
  }

  /** The states that say whether the entries should be gone. */
  public List<State> telling() {
    return typical ? TellingStates.of(states) : List.of();
  }

  /**
   * The innermost field at which a single one of many objects has most of the holder. A queue's own
   * fields say less than the field that has the queue.
   */
  public Optional<Branch> oneOfMany() {
    return tree.stream()
        .filter(
            branch ->
                typical
                    && branch.instances() > 2
                    && 2 * branch.largestBytes() >= tree.get(0).liveBytes())
        .filter(branch -> !branch.step().matches(".*Queue[^.]*\\.[^.]*"))
        .reduce((outer, inner) -> inner);
  }
}
