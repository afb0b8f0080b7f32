package dev.linger.events.verdict.group;

import dev.linger.events.RootPath;
import dev.linger.events.Step;
import dev.linger.events.verdict.common.Fingerprint;
import dev.linger.events.verdict.common.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * A holder's identity.
 *
 * @param names its root and named fields, in a form that is the same in every run
 * @param ending how many of the last names tell it from others, whichever way led to it
 * @param family the names up to the last field's owner, if there are several such owners
 */
public record HolderKey(
    List<String> names, int ending, List<String> family, boolean soft, boolean pinsLoaders) {

  public String fingerprint() {
    return Fingerprint.of(lastNames());
  }

  /** The names that its fingerprint is made of, as text. */
  public String identity() {
    return String.join(" ", lastNames());
  }

  /** A static field that refers to the holder's owner is among them, since it cannot vary. */
  private List<String> lastNames() {
    boolean underStatic = names.size() == ending + 1 && names.get(0).startsWith("static ");
    return names.subList(underStatic ? 0 : Math.max(0, names.size() - ending), names.size());
  }

  /** What the holder is called on one of its paths. */
  public String nameOn(RootPath path) {
    for (Step step : pinsLoaders ? path.steps() : List.<Step>of()) {
      if (Fingerprint.stable(step.text()).equals(names.get(names.size() - 1))) {
        return step.name();
      }
    }
    return path.holder();
  }

  /** The object or class whose field it is. */
  List<String> owner() {
    List<String> owner = new ArrayList<>(names);
    owner.add(owner.remove(owner.size() - 1).replaceFirst("\\.[^.]*$", ""));
    return owner;
  }

  /** Whether one lies inside the other, or both in objects that are held alike. */
  boolean isRelatedTo(HolderKey other) {
    return Lists.startsWith(names, other.names)
        || Lists.startsWith(other.names, names)
        || (!family.isEmpty() && family.equals(other.family));
  }
}
