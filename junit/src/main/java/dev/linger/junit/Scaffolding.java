package dev.linger.junit;

import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes this module's own frames and fields out of what a failure shows. */
final class Scaffolding {
  private static final List<String> CALLERS =
      List.of(Rounds.class.getName() + ".", LeakAssertions.class.getName() + ".", "org.junit.");

  private Scaffolding() {}

  /** The frames from the allocation down to the code under test. */
  static List<String> strip(List<String> stack) {
    int end =
        (int)
            stack.stream()
                .takeWhile(frame -> CALLERS.stream().noneMatch(frame::startsWith))
                .count();
    while (end > 1 && Site.isPlatform(stack.get(end - 1))) {
      end--;
    }
    return end == 0 ? stack : stack.subList(0, end);
  }

  static @Nullable RootPath strip(@Nullable RootPath path) {
    if (path == null
        || path.steps().isEmpty()
        || !path.steps().get(0).owner().equals(Rounds.class.getName())) {
      return path;
    }
    List<Step> steps =
        path.steps().stream()
            .skip(1)
            .dropWhile(step -> !step.isNamed())
            .dropWhile(Scaffolding::leadsToTheCode)
            .toList();
    return new RootPath(RootPath.Kind.LOCAL, "the code under test", path.soft(), steps);
  }

  private static boolean leadsToTheCode(Step step) {
    return step.owner().contains("$$Lambda")
        || step.owner().startsWith("org.junit.")
        || step.owner().equals(RepeatableInvocation.class.getName());
  }
}
