package dev.linger.analyzer.explain;

import dev.linger.events.Breakdown;
import dev.linger.events.Category;
import dev.linger.events.OwnCode;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.ThreadSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What is known about some memory, as lines that the catalogue's patterns are matched against. Each
 * begins with one of these words:
 *
 * <ul>
 *   <li>{@code category} and {@code stack}: the kind of memory, and each frame that allocates it.
 *       {@code own-caller} says that the first frame outside the JDK is the user's.
 *   <li>{@code holder}; {@code next}, the step after it; and {@code below}, the holder and each
 *       step after it.
 *   <li>{@code library-holder} and {@code library-adder}: the holder, or the code that adds to it,
 *       is a library's.
 *   <li>{@code loaders}: class loaders are a part of it.
 *   <li>{@code queue}: the class of one queue that has most of it.
 *   <li>{@code state}, as {@code Type.field=VALUE}, for a value that most entries have.
 *   <li>{@code threads}, with their relation to it, and {@code thread} for each of their frames.
 * </ul>
 */
public final class Facts {
  private final Set<String> lines = new LinkedHashSet<>();

  /** Adds how and where the memory was allocated. */
  public Facts site(Site site, OwnCode own) {
    lines.add("category " + site.category());
    site.stack().forEach(frame -> lines.add("stack " + frame));
    loaders(site.category() == Category.CLASS_LOADER);
    if (firstOutsideJdk(site.stack()).filter(own::contains).isPresent()) {
      lines.add("own-caller");
    }
    return this;
  }

  /** Adds a holder, and the steps of a path that come after it. */
  public Facts path(String holder, RootPath path) {
    lines.add("holder " + holder);
    lines.add("below " + holder);
    List<Step> steps = path.stepsAfter(holder);
    steps.stream().limit(1).forEach(step -> lines.add("next " + step.name()));
    steps.forEach(step -> lines.add("below " + step.name()));
    return this;
  }

  /** Adds whether a library, and not the user or the JDK, wrote the holder and what adds to it. */
  Facts authors(String holder, List<String> addedAt, OwnCode own) {
    String name = holder.replaceFirst("^thread local ", "");
    if (name.contains(".") && !Site.isPlatform(name) && !own.contains(name)) {
      lines.add("library-holder");
    }
    if (firstOutsideJdk(addedAt).filter(frame -> !own.contains(frame)).isPresent()) {
      lines.add("library-adder");
    }
    return this;
  }

  private static Optional<String> firstOutsideJdk(List<String> stack) {
    return stack.stream().filter(frame -> !Site.isPlatform(frame)).findFirst();
  }

  Facts loaders(boolean any) {
    if (any) {
      lines.add("loaders");
    }
    return this;
  }

  Facts contents(Breakdown breakdown) {
    if (!breakdown.queue().isEmpty()) {
      lines.add("queue " + breakdown.queue());
    }
    breakdown.states().stream()
        .filter(state -> 2 * state.objects() > state.of())
        .forEach(
            state ->
                lines.add("state " + state.type() + "." + state.field() + "=" + state.value()));
    return this;
  }

  /** Adds threads that have to do with the memory. */
  public Facts threads(List<ThreadSet> sets) {
    for (ThreadSet set : sets) {
      lines.add(
          "threads "
              + set.relation()
              + (set.virtual() ? " virtual" : "")
              + (set.waiting() ? " waiting" : ""));
      set.stack().forEach(frame -> lines.add("thread " + frame));
    }
    return this;
  }

  boolean has(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return lines.stream().anyMatch(line -> pattern.matcher(line).lookingAt());
  }
}
