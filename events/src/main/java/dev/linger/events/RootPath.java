package dev.linger.events;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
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
    UNSEEN,
    /** A global reference that native code has made. */
    JNI,
    /** The objects that wait for their finalizer. */
    FINALIZER
  }

  /** How the description of a virtual thread's local ends. */
  public static final String VIRTUAL_THREAD = "a virtual thread";

  /** A class with no more objects than this is part of a program's structure, and not its data. */
  public static final int FEW = 8;

  private static final Pattern NUMBERS =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\d+");

  /**
   * The index of the step that holds the path's end, or -1 if its root does. A path runs from
   * objects of which there are few, such as a service, to objects of which there are many, such as
   * sessions. The holder is the last field of the few.
   */
  public int holderStep() {
    return holderStep(FEW);
  }

  /** The same, with another limit to what is few. */
  public int holderStep(int few) {
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      if (step.isNamed() && step.instances() <= few && !step.repeated()) {
        return i;
      }
    }
    return root.isEmpty() && !steps.isEmpty() ? 0 : -1;
  }

  /** Ends the chain at the first array that lies inside one of its holder's entries. */
  public RootPath untilCollectionInside() {
    boolean inEntry = false;
    for (int i = holderStep() + 1; i < steps.size(); i++) {
      if (inEntry && steps.get(i).role() == Step.Role.ELEMENT) {
        return new RootPath(kind, root, soft, steps.subList(0, i));
      }
      inEntry |= steps.get(i).isNamed();
    }
    return this;
  }

  /** The name of the {@linkplain #holderStep holder}. */
  public String holder() {
    int index = holderStep();
    return index < 0 ? holderName(root) : steps.get(index).name();
  }

  /** What a root is called as a holder. A thread's name loses its numbers, so a pool is one. */
  public static String holderName(String root) {
    int thread = root.indexOf('"');
    return thread < 0
        ? root
        : root.substring(0, thread).concat(withoutNumbers(root.substring(thread)));
  }

  /** Makes the names of one pool's threads alike, whether a counter or a UUID tells them apart. */
  public static String withoutNumbers(String name) {
    return NUMBERS.matcher(name).replaceAll("#");
  }

  /** Whether its root or one of its steps has this holder's name. */
  public boolean passes(String holder) {
    for (Step step : steps) {
      if (step.name().equals(holder)) {
        return true;
      }
    }
    return !root.isEmpty() && holderName(root).equals(holder);
  }

  /** The steps after the last one with a holder's name, or all of them if none has it. */
  public List<Step> stepsAfter(String holder) {
    int from = steps.size();
    while (from > 0 && !steps.get(from - 1).name().equals(holder)) {
      from--;
    }
    return steps.subList(from, steps.size());
  }

  /** The root and every field on the way, without array elements. */
  public List<String> lines() {
    return describe(step -> step.role() != Step.Role.ELEMENT);
  }

  /** Like {@link #lines}, but keeps only the first step inside each collection. */
  public List<String> foldedLines() {
    Set<Step> hidden = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 1; i < steps.size(); i++) {
      if (!steps.get(i).isNamed() && !steps.get(i - 1).isNamed()) {
        hidden.add(steps.get(i));
      }
    }
    return describe(step -> step.role() != Step.Role.ELEMENT && !hidden.contains(step));
  }

  private List<String> describe(Predicate<Step> shown) {
    List<String> lines = new ArrayList<>(root.isEmpty() ? List.of() : List.of(root));
    for (Step step : steps) {
      if (shown.test(step)) {
        lines.add(step.text());
      }
    }
    return List.copyOf(lines);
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
