package dev.linger.events;

/**
 * One reference on a path.
 *
 * @param owner the class that declares the field, or the array's type
 * @param instances how many objects of the owner's name the search met
 * @param repeated whether the link occurs more than once, as in a linked list
 */
public record Step(String owner, String field, Role role, long instances, boolean repeated) {

  /** What kind of reference a step is. */
  public enum Role {
    STATIC,
    FIELD,
    /** A field that is part of how a collection, a thread local or a reference works. */
    @Fallback
    INSIDE,
    ELEMENT,
    /** From an object to its class, or from a class to its loader. */
    IMPLICIT,
    /** From a thread's entry to a thread local's value. The owner is the value's class. */
    THREAD_LOCAL;

    /** Whether someone chose to store the object here. */
    public boolean isNamed() {
      return this == STATIC || this == FIELD || this == THREAD_LOCAL;
    }
  }

  /** Whether someone chose to store the object here. */
  public boolean isNamed() {
    return role.isNamed();
  }

  public String text() {
    return role == Role.STATIC ? "static " + name() : name();
  }

  /** What it is called as a holder. */
  public String name() {
    return switch (role) {
      case ELEMENT -> owner;
      case THREAD_LOCAL -> "thread local " + owner;
      case STATIC, FIELD, INSIDE, IMPLICIT -> owner + "." + field;
    };
  }
}
