package dev.linger.agent.source;

import dev.linger.agent.host.Clock;
import dev.linger.agent.host.GcEvent;
import dev.linger.events.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Samples the heap's allocations, from one start to its stop. The VM thread calls it. */
public interface AllocationSource {
  /** Takes what a source finds. Any thread may call it, in the middle of anything. */
  interface Sink {
    void sampled(Allocation allocation);

    /** The calling thread is the application's, and may safely look at its own local variables. */
    void mayProbeLocals(long now);
  }

  /**
   * What a source says about itself.
   *
   * @param reason why this source runs and not the other
   * @param resolution the bytes that a small object's sample stands for, at least
   * @param switchedOff how many parts of the code it does not watch just now
   */
  record Status(
      Run.Source source,
      String reason,
      double resolution,
      int switchedOff,
      List<String> blindSpots) {}

  void connect(Sink sink, Clock clock);

  void enable(boolean on);

  /** Hands the sink whatever has been sampled and is still waiting. */
  default void flush() {}

  /** Adjusts the sampling. Called at each tick, with the collection since, if any. */
  void steer(long now, @Nullable GcEvent collection, Iterable<? extends Survivor> survivors);

  /**
   * Lets sampling take this share of a core on top of what it usually does. Any thread may call it.
   */
  default void sampleDensely(double share) {}

  /** A sample has entered the queue. */
  default void survived(int origin, long now) {}

  /** A sample did not outlive its first collection. */
  default void diedYoung(int origin) {}

  /** A search has ended. */
  default void searched() {}

  /**
   * Whether the heap has been found, since a time, to grow where it did not watch. Any thread may
   * call it.
   */
  default boolean fellBehindSince(long time) {
    return false;
  }

  /** Whether allocations of this origin went unwatched for a time. */
  default boolean missedSome(int origin) {
    return false;
  }

  Status status();

  /** Stops for good, and gives back what it took from the JVM. */
  void close();
}
