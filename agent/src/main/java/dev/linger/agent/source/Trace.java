package dev.linger.agent.sampling;

/**
 * Captures stacks. A throwable's is four times cheaper than a {@code StackWalker}'s, and most are
 * never decoded. It is cloned because JFR counts each call of a throwable's constructor.
 */
public final class Trace extends Throwable implements Cloneable {
  private static final long serialVersionUID = 1;

  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final Trace BLANK = new Trace();

  private Trace() {}

  public static Throwable capture() {
    try {
      return ((Trace) BLANK.clone()).fillInStackTrace();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
