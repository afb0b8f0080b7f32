package dev.linger.agent.chains;

import dev.linger.events.RootPath;
import dev.linger.events.Step;
import org.jspecify.annotations.Nullable;

/**
 * A field, an array's elements or a root: one way to get from somewhere to an object.
 *
 * @param from the layout of the object that it leaves; null for a root
 * @param owner the class that declares it
 * @param name the field's name, or what a root is called
 * @param root what kind of root it is, if it is one
 */
record Edge(
    int id,
    @Nullable Layout from,
    Class<?> owner,
    String name,
    Step.Role role,
    long offset,
    RootPath.@Nullable Kind root) {

  boolean isNamed() {
    return role == Step.Role.FIELD || role == Step.Role.STATIC;
  }

  /** Whether the two are one field, perhaps in objects of different subclasses. */
  boolean isSameField(Edge other) {
    return owner == other.owner
        && offset == other.offset
        && role == other.role
        && root == null
        && other.root == null;
  }
}
