package dev.linger.agent.source;

import dev.linger.agent.host.JvmLog;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.RoomGauge;
import dev.linger.events.OutOfMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the application's latest {@link OutOfMemoryError}. The JVM reports its own to the C
 * library, whether or not they are caught. Hooks add those that Java code makes, and those that end
 * a thread.
 */
public final class OutOfMemoryWatch {
  private static final int DEEPEST_STACK = 64;

  /** An application can put anything in a message, so only these words of one are recorded. */
  private static final List<String> RESOURCES =
      List.of(
          "Java heap space",
          "GC overhead limit",
          "array size",
          "array length",
          "Metaspace",
          "Compressed class space",
          "direct buffer memory",
          "direct memory",
          "native thread");

  private final boolean listening;
  private volatile @Nullable OutOfMemoryError thrown;
  private long reportsSeen;
  private volatile @Nullable OutOfMemory latest;

  /** Starts to listen to the JVM if the C library is loaded. */
  public OutOfMemoryWatch(boolean hasLibrary, RoomGauge room) {
    // The JVM logs each report that it makes as an error, on the application's standard output.
    listening = hasLibrary && JvmLog.silence("jvmti") && listen(ProfilerThread.class, true) == 0;
    reportsSeen = listening ? reports() : 0;
    if (listening) {
      room.countErrorsWith(OutOfMemoryWatch::reports);
    }
  }

  /** Any thread may call this, and it allocates nothing. */
  public void thrown(OutOfMemoryError error) {
    thrown = error;
  }

  /**
   * Takes in what has happened since the last call. If the heap is too full, the next call does.
   */
  public void poll(long now) {
    OutOfMemoryError error = thrown;
    long reports = listening ? reports() : 0;
    if (reports != reportsSeen) {
      int[] ids = new int[1 + DEEPEST_STACK];
      String message = latestReport(ids);
      note(now, message, new FrameTable().frames(Arrays.copyOfRange(ids, 1, ids.length), ids[0]));
    } else if (error != null && error.getClass().equals(OutOfMemoryError.class)) {
      note(now, String.valueOf(error.getMessage()), frames(error));
    } else if (error != null) {
      // A subclass's methods are the application's code. Netty's says all in its name.
      note(now, error.getClass().getName().replace("DirectMemory", "direct memory"), List.of());
    }
    reportsSeen = reports;
    if (error != null) {
      thrown = null;
    }
  }

  private void note(long now, String message, List<String> stack) {
    for (String resource : RESOURCES) {
      if (message.toLowerCase(Locale.ROOT).contains(resource.toLowerCase(Locale.ROOT))) {
        // The JVM has stack traces for only its first few errors.
        OutOfMemory last = latest;
        boolean again = stack.isEmpty() && last != null && last.resource().equals(resource);
        latest = new OutOfMemory(now, resource, again && last != null ? last.stack() : stack);
        return;
      }
    }
  }

  private static List<String> frames(OutOfMemoryError error) {
    List<String> frames = ThrowableStack.framesOf(error);
    return new ArrayList<>(frames.subList(0, Math.min(DEEPEST_STACK, frames.size())));
  }

  public Optional<OutOfMemory> latest() {
    return Optional.ofNullable(latest);
  }

  public void close() {
    if (listening) {
      int unused = listen(ProfilerThread.class, false);
    }
  }

  private static native int listen(Class<? extends Thread> ignored, boolean on);

  private static native long reports();

  private static native String latestReport(int[] depthAndFrames);
}
