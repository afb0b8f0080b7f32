package dev.linger.analyzer.format;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.explain.KnownCause;
import dev.linger.events.Branch;
import dev.linger.events.Category;
import dev.linger.events.OwnCode;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.State;
import dev.linger.events.Step;
import dev.linger.events.Suspect;
import dev.linger.events.ThreadSet;
import dev.linger.events.verdict.describe.LeakText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The wording for {@link Answers}, which text, JSON and HTML share. */
final class Why {
  /** A field is on the first screen if it has this share of its holder. */
  private static final double BRIEF_SHARE = 0.2;

  private static final int BRIEF_BRANCHES = 5;
  private static final int MOST_THREADS = 2;

  private static final String IDLE =
      "java\\.util\\.concurrent\\.(ThreadPoolExecutor\\.getTask|ForkJoinPool\\.awaitWork).*";

  /** The frames by which any thread waits. */
  private static final String WAITING =
      "(jdk\\.internal|sun|java\\.util\\.concurrent\\.(locks|ForkJoinPool)|java\\.lang\\.(Object|VirtualThread|System))\\W.*";

  private Why() {}

  /** The catalogue's cause and fix, or else what was seen and nothing more. */
  static String advice(Suspect suspect, Answers answers, OwnCode own) {
    return answers.causes().isEmpty()
        ? String.join(" ", sentences(suspect, answers, own))
        : answers.causes().stream().map(KnownCause::advice).collect(Collectors.joining(" "));
  }

  /** What was seen, and then the known cause. There is always at least one sentence. */
  static List<String> sentences(Suspect suspect, Answers answers, OwnCode own) {
    List<String> all = new ArrayList<>(seen(answers, own));
    owners(suspect, answers).ifPresent(all::add);
    answers.causes().forEach(known -> all.add(known.cause()));
    return all.isEmpty() ? List.of(growth(suspect)) : all;
  }

  /**
   * A few large objects in a collection make their own field the holder, though they may be the
   * leak.
   */
  private static Optional<String> owners(Suspect suspect, Answers answers) {
    RootPath path = suspect.path();
    if (path == null || answers.tree().isEmpty() || answers.tree().get(0).instances() < 2) {
      return Optional.empty();
    }
    List<Step> steps = path.steps();
    int holder = steps.size() - path.stepsAfter(suspect.holder()).size() - 1;
    if (holder < 1
        || steps.get(holder).role() != Step.Role.FIELD
        || steps.get(holder - 1).isNamed()) {
      return Optional.empty();
    }
    return steps.subList(0, holder).stream()
        .filter(Step::isNamed)
        .reduce((outer, inner) -> inner)
        .map(
            outer ->
                "%s %s objects have this field, and %s keeps them."
                    .formatted(
                        Phrases.number(answers.tree().get(0).instances()),
                        LeakText.shortName(steps.get(holder).owner()),
                        LeakText.shortName(outer.name())));
  }

  private static String growth(Suspect suspect) {
    return switch (suspect.site().category()) {
      case HEAP ->
          suspect.holder().isEmpty()
              ? "Objects that are made here stay reachable."
              : "The holder gains more than it gives back.";
      case CLASS_LOADER -> "Class loaders that are made here stay reachable.";
      case CLASSES -> "Classes are defined here again and again, and stay loaded.";
      case THREAD_STACK -> "Threads are started here faster than they end.";
      case DESCRIPTOR -> "Files or sockets are opened here faster than they are closed.";
      case MAPPED_FILE -> "Files are mapped here and stay mapped.";
      default -> "Memory outside the heap is taken here and is not given back.";
    };
  }

  /** Whether one object has most of it, what state the entries are in, and where threads wait. */
  static List<String> seen(Answers answers, OwnCode own) {
    List<String> sentences = new ArrayList<>();
    answers
        .oneOfMany()
        .ifPresent(
            branch ->
                sentences.add(
                    "One of %s has %s in %s."
                        .formatted(
                            Phrases.number(branch.instances()),
                            Phrases.bytes(branch.largestBytes()),
                            LeakText.shortName(branch.step()))));
    answers.telling().forEach(state -> sentences.add(state(state) + "."));
    answers.threads().stream()
        .map(set -> threads(set, own))
        .distinct()
        .limit(MOST_THREADS)
        .forEach(sentences::add);
    return sentences;
  }

  static String state(State state) {
    return "%s of %s %s objects have %s=%s"
        .formatted(
            Phrases.number(state.objects()),
            Phrases.number(state.of()),
            LeakText.shortName(state.type()),
            state.field(),
            state.value());
  }

  /** Such as: Thread "worker-7", which uses it, waits in Tenant.forward:28. */
  static String threads(ThreadSet set, OwnCode own) {
    boolean one = set.count() == 1;
    String name = set.name().isEmpty() ? "" : " \"" + set.name() + "\"";
    String who =
        set.virtual()
            ? "About " + Phrases.number(set.count()) + " virtual threads" + name
            : (one ? "Thread" : Phrases.number(set.count()) + " threads") + name;
    String tie =
        switch (set.relation()) {
          case ENTRY -> "";
          case ROOT -> one ? ", which holds it," : ", which hold it,";
          case USER -> one ? ", which uses it," : ", which use it,";
          case IN_CODE -> ", in the code of its owner,";
        };
    String verb = set.waiting() ? (one ? "waits" : "wait") : (one ? "is" : "are");
    return "%s%s %s in %s.".formatted(who, tie, verb, place(set.stack(), own));
  }

  /** The innermost frame that is the user's or else a library's, and the call that it makes. */
  private static String place(List<String> stack, OwnCode own) {
    if (stack.stream().takeWhile(Site::isPlatform).anyMatch(frame -> frame.matches(IDLE))) {
      return "a pool, for a task";
    }
    OptionalInt library =
        IntStream.range(0, stack.size()).filter(i -> !Site.isPlatform(stack.get(i))).findFirst();
    int at =
        IntStream.range(0, stack.size())
            .filter(i -> own.contains(stack.get(i)))
            .findFirst()
            .orElse(library.orElse(-1));
    if (at < 0) {
      return stack.stream()
          .filter(frame -> !frame.matches(WAITING))
          .findFirst()
          .map(frame -> LeakText.shortName(Site.method(frame)))
          .orElse("the JDK");
    }
    return LeakText.shortName(stack.get(at))
        + (at == 0 ? "" : ", which calls " + LeakText.shortName(Site.method(stack.get(at - 1))));
  }

  /** The user's line that allocates and, if that is in a constructor, the line that calls it. */
  static Optional<String> madeAt(Suspect suspect, OwnCode own) {
    return own.frameOf(suspect)
        .map(
            frame ->
                frame
                    + suspect.site().stack().stream()
                        .dropWhile(inner -> !inner.equals(frame))
                        .filter(
                            outer ->
                                frame.contains(".<init>")
                                    && own.contains(outer)
                                    && !outer.contains(".<init>"))
                        .findFirst()
                        .map(outer -> ", from " + LeakText.shortName(outer))
                        .orElse(""));
  }

  /** The line that adds entries, unless it is the user's line that also allocates them. */
  static Optional<String> addedAt(Suspect suspect, Answers answers, OwnCode own) {
    Site site = new Site(Category.HEAP, "", answers.addedAt());
    return site.stack().isEmpty()
        ? Optional.empty()
        : Optional.of(own.frameOf(site).orElse(site.caller()))
            .filter(frame -> !own.frameOf(suspect).equals(Optional.of(frame)));
  }

  /**
   * The fields that have much of the holder, without those by which a thread refers to its task.
   */
  static List<Branch> brief(Answers answers) {
    List<Branch> tree = answers.tree();
    List<Branch> large =
        tree.stream()
            .filter(
                branch ->
                    answers.typical()
                        && (double) branch.liveBytes()
                            >= BRIEF_SHARE * (double) tree.get(0).liveBytes())
            .filter(
                branch ->
                    !branch.step().startsWith("java.lang.Thread")
                        && !branch.type().startsWith("java.lang.Thread"))
            .filter(branch -> !branch.type().isEmpty())
            .toList();
    int skew = answers.oneOfMany().map(large::indexOf).orElse(0);
    return large.stream()
        .skip(Math.max(0, Math.min(skew - 1, large.size() - BRIEF_BRANCHES)))
        .limit(BRIEF_BRANCHES)
        .toList();
  }

  /** Such as "Tenant.inbox: 100,000 Order". */
  static String branch(Branch branch) {
    return LeakText.shortName(branch.step())
        + (branch.type().isEmpty()
            ? ""
            : ": "
                + Phrases.number(branch.typeObjects())
                + " "
                + LeakText.shortName(branch.type()));
  }

  /** Some branches of one tree, with their sizes, indented by their depth among each other. */
  static List<String> lines(List<Branch> branches) {
    List<Integer> depths = branches.stream().map(Branch::depth).distinct().sorted().toList();
    return branches.stream()
        .map(
            branch ->
                "%7s  %s%s"
                    .formatted(
                        Phrases.bytes(branch.liveBytes()),
                        "  ".repeat(depths.indexOf(branch.depth())),
                        branch(branch)))
        .toList();
  }
}
