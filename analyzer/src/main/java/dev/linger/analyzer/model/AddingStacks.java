package dev.linger.analyzer.model;

import dev.linger.events.Emission;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.Suspect;
import dev.linger.events.Turnover;
import dev.linger.events.verdict.Assessment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the code that puts entries into a holder. A collection allocates its own nodes and arrays
 * while something is added to it, so a sample of one of those has the adding code in its stack.
 */
final class AddingStacks {
  /** The fields by which the JDK's collections, and most others, refer to what they were given. */
  private static final Set<String> TO_ENTRIES = Set.of("key", "value", "val", "item", "callable");

  private AddingStacks() {}

  /** By fingerprint, for each suspect and each other holder that grows and has such a sample. */
  static Map<String, List<String>> of(Emission emission, Assessment assessment) {
    Map<String, List<String>> stacks = new HashMap<>();
    Stream.concat(
            assessment.suspects().stream(),
            assessment.growing().stream().map(Assessment.Growing::suspect))
        .forEach(
            suspect ->
                of(emission, suspect)
                    .ifPresent(stack -> stacks.putIfAbsent(suspect.fingerprint(), stack)));
    return stacks;
  }

  private static Optional<List<String>> of(Emission emission, Suspect suspect) {

    return suspect.holders().stream()
        .map(holder -> of(emission, holder, suspect.trend().since()))
        .flatMap(Optional::stream)
        .findFirst();
  }

  /** An array that the collection has outgrown has died since, and tells as much as a live one. */
  private static Optional<List<String>> of(Emission emission, String holder, long since) {
    Map<List<String>, Long> bytes = new LinkedHashMap<>();
    for (Sample sample : emission.objects()) {
      if (sample.bornAt() >= since && isStructure(sample.site(), sample.path(), holder)) {
        bytes.merge(sample.site().stack(), sample.weight(), Long::sum);
      }
    }
    for (Turnover dead : emission.turnover()) {
      long born =
          dead.born().stream().skip(since / Math.max(1, dead.period())).mapToLong(b -> b).sum();
      if (born > 0 && isStructure(dead.site(), dead.path(), holder)) {
        bytes.merge(dead.site().stack(), born, Long::sum);
      }
    }
    return bytes.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
  }

  private static boolean isStructure(Site site, @Nullable RootPath path, String holder) {
    if (path == null || site.stack().isEmpty() || !path.passes(holder)) {
      return false;
    }
    List<Step> steps = path.stepsAfter(holder);
    String allocator = site.stack().get(0);
    return !steps.isEmpty()
        && steps.stream().noneMatch(AddingStacks::leadsToEntry)
        && (allocator.startsWith("java.util.")
            || steps.stream()
                .anyMatch(
                    step ->
                        step.role() == Step.Role.INSIDE
                            && allocator.startsWith(step.owner().split("\\$", -1)[0])));
  }

  private static boolean leadsToEntry(Step step) {
    return step.isNamed()
        || step.role() == Step.Role.IMPLICIT
        || TO_ENTRIES.contains(step.field())
        || step.owner().equals("java.lang.Object[]");
  }
}
