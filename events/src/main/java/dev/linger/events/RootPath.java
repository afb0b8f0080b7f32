package dev.linger.events;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * A chain of references from a GC root.
 *
 * @param root names the root; empty for {@link Kind#STATIC}, whose first step is the root
 * @param soft whether the chain passes a soft reference, and no strong chain was found
 */
@Name("linger.RootPath")
@Label("Path to GC Root")
public record RootPath(
    @Label("Root Kind") Kind kind,
    @Label("Root") String root,
    @Label("Softly Held") boolean soft,
    @Label("Steps") List<Step> steps) {

  /** What a chain starts from. */
  public enum Kind {
    STATIC,
    THREAD,
    LOCAL,
    CLASS_LOADER,
    /** Alive, but held by something that the search cannot see: a local or a JNI handle. */
    @Fallback
    UNSEEN
  }

  /** The root and every field on the way, without array elements. */
  public List<String> lines() {
    return describe(step -> step.role() != Step.Role.ELEMENT);
  }

  /** Like {@link #lines}, but keeps only the first step inside each collection. */
  public List<String> foldedLines() {
    Set<Step> hidden = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 1; i < steps.size(); i++) {
      if (!steps.get(i).isNamed()
          && steps.get(i - 1).role() != Step.Role.FIELD
          && steps.get(i - 1).role() != Step.Role.STATIC) {
        hidden.add(steps.get(i));
      }
    }
    return describe(step -> step.role() != Step.Role.ELEMENT && !hidden.contains(step));
  }

  private List<String> describe(Predicate<Step> shown) {
    Stream<String> start = root.isEmpty() ? Stream.empty() : Stream.of(root);
    return Stream.concat(start, steps.stream().filter(shown).map(Step::text)).toList();
  }

  /** Starts the chain at its last static field. How that class stays loaded is rarely the point. */
  public RootPath fromLastStatic() {
    for (int i = steps.size() - 1; i >= 0; i--) {
      if (steps.get(i).role() == Step.Role.STATIC) {
        return new RootPath(Kind.STATIC, "", soft, steps.subList(i, steps.size()));
      }
    }
    return this;
  }
}
