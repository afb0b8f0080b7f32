package dev.linger.events;

import java.util.List;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * Threads with one stack, whose names differ at most in numbers.
 *
 * @param holder the holder that they have to do with
 * @param name a thread's name, with {@code #} for the numbers if there are several
 * @param count an estimate for virtual threads, of which only some are looked at
 * @param stack as in {@link Site}
 */
@Name("linger.ThreadSet")
@Label("Threads")
public record ThreadSet(
    @Label("Holder") String holder,
    @Label("Relation") Relation relation,
    @Label("Name") String name,
    @Label("Virtual") boolean virtual,
    @Label("Count") long count,
    @Label("Waiting") boolean waiting,
    @Label("Stack") List<String> stack) {

  /** What ties threads to a holder. */
  public enum Relation {
    /** They are its entries, or it is what they take themselves. */
    @Fallback
    ENTRY,
    /** Its memory hangs from their stacks, thread locals or own fields. */
    ROOT,
    /** They have the owner of its largest queue in a local variable. */
    USER,
    /** They are in the code of the one object or class that owns its largest queue. */
    IN_CODE
  }
}
