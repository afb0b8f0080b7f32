package dev.linger.agent.source;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stack of a hook's caller. A throwable's is four times cheaper than a {@code StackWalker}'s.
 * It is cloned because JFR counts each call of a throwable's constructor. It holds the classes of
 * its frames strongly, so it must be decoded soon.
 */
public final class ThrowableStack extends Throwable implements CapturedStack, Cloneable {
  private static final long serialVersionUID = 1;
  private static final @Nullable String ENGINE = ThrowableStack.class.getModule().getName();

  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final ThrowableStack BLANK = new ThrowableStack();

  private ThrowableStack() {}

  public static CapturedStack capture() {
    try {
      return ((ThrowableStack) BLANK.clone()).fill();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** If the heap has no room for the trace, the JVM silently leaves it empty. */
  private CapturedStack fill() {
    super.fillInStackTrace();
    return this;
  }

  /**
   * Keeps the constructor from giving the blank a trace. A clone that could not be filled would
   * keep that trace's depth without its frames, and JDK 17 then throws when it is read.
   */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }

  @Override
  public List<String> frames() {
    return framesOf(this);
  }

  static List<String> framesOf(Throwable thrown) {
    List<String> frames = new ArrayList<>();
    for (StackTraceElement element : thrown.getStackTrace()) {
      if (!frames.isEmpty() || !isHook(element)) {
        frames.add(Stacks.frame(element));
      }
    }
    return frames;
  }

  /** Whether a frame lies between the capture and the code that called the hook. */
  private static boolean isHook(StackTraceElement element) {
    return (ENGINE != null && ENGINE.equals(element.getModuleName()))
        || element.getClassName().startsWith("java.lang.LingerHook")
        || element.getClassName().equals("java.lang.invoke.DirectMethodHandle");
  }
}
