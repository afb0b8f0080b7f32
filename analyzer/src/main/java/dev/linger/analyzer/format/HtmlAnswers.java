package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.explain.Answers;
import dev.linger.events.Branch;
import dev.linger.events.OwnCode;
import java.util.List;
import java.util.Map;

/** {@link Answers}, as the templates take them. */
final class HtmlAnswers {
  private HtmlAnswers() {}

  /** One section for {@code inside.mustache}, or none if nothing is known. */
  static List<?> inside(Answers answers, OwnCode own) {
    if (answers.tree().isEmpty() && answers.threads().isEmpty()) {
      return List.of();
    }
    return List.of(
        Map.of(
            "tree",
                whole(
                    "branches",
                    answers.tree().stream().map(branch -> branch(branch, answers)).toList()),
            "states",
                whole(
                    "items",
                    answers.states().stream().map(state -> inert(Why.state(state))).toList()),
            "examples", whole("items", answers.examples().stream().map(Ink::inert).toList()),
            "lists",
                answers.threads().stream()
                    .map(set -> HtmlOrigin.stack(inert(Why.threads(set, own)), set.stack(), own))
                    .toList()));
  }

  private static Object whole(String name, List<?> items) {
    return items.isEmpty() ? List.of() : Map.of(name, items);
  }

  private static Object branch(Branch branch, Answers answers) {
    Branch top = answers.tree().get(0);
    boolean skewed = answers.oneOfMany().filter(branch::equals).isPresent();
    return Map.of(
        "depth", Math.min(8, branch.depth() - top.depth()),
        "size", Phrases.bytes(branch.liveBytes()),
        "name", inert(Why.branch(branch)),
        "largest",
            skewed
                ? "one of "
                    + Phrases.number(branch.instances())
                    + " has "
                    + Phrases.bytes(branch.largestBytes())
                : "");
  }

  /** The fix and its reference, which come from the catalogue and never from a recording. */
  static List<?> fix(Answers answers) {
    return answers.causes().stream()
        .map(known -> Map.of("text", known.fix(), "reference", known.reference()))
        .toList();
  }
}
