package dev.linger.analyzer.format;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.explain.KnownCause;
import dev.linger.events.Branch;
import dev.linger.events.Population;
import dev.linger.events.State;
import dev.linger.events.ThreadSet;
import java.util.ArrayList;
import java.util.List;

/** The members that say why a suspect or a holder keeps its memory. */
final class JsonAnswers {
  /** The agent writes no deeper tree, and a damaged recording must not exhaust the stack. */
  private static final int DEEPEST = 32;

  private JsonAnswers() {}

  static Json addTo(Json json, Answers answers) {
    return json.put("inside", answers.tree().isEmpty() ? List.of() : children(answers.tree(), 0))
        .put("states", JsonReport.each(answers.states(), JsonAnswers::state))
        .put("threads", JsonReport.each(answers.threads(), JsonAnswers::threads))
        .put("knownCause", answers.cause().map(KnownCause::id).orElse(null))
        .put("reference", answers.cause().map(KnownCause::reference).orElse(null));
  }

  private static List<?> children(List<Branch> tree, int parent) {
    List<Object> children = new ArrayList<>();
    int depth = tree.get(parent).depth();
    for (int i = parent + 1; i < tree.size() && tree.get(i).depth() > depth; i++) {
      Branch branch = tree.get(i);
      if (branch.depth() == depth + 1 && depth < DEEPEST) {
        children.add(
            new Json()
                .put("step", branch.step())
                .figure("liveBytes", branch.liveBytes())
                .figure("objects", branch.objects())
                .figure("instances", branch.instances())
                .figure("largestBytes", branch.largestBytes())
                .text("type", branch.type())
                .figure("typeObjects", branch.typeObjects())
                .put("inside", children(tree, i))
                .members());
      }
    }
    return children;
  }

  private static Json state(State state) {
    return new Json()
        .put("type", state.type())
        .put("field", state.field())
        .put("value", state.value())
        .figure("objects", state.objects())
        .figure("of", state.of());
  }

  static Json threads(ThreadSet set) {
    return new Json()
        .put("name", set.name())
        .put("relation", Phrases.word(set.relation()))
        .figure("count", set.count())
        .put("virtual", set.virtual())
        .put("waiting", set.waiting())
        .put("stack", set.stack());
  }

  static Json population(Population some) {
    return new Json()
        .put("type", some.type())
        .put("holder", some.holder())
        .put("rootPath", some.path().lines())
        .figure("objects", some.objects())
        .figure("liveBytes", some.liveBytes());
  }
}
