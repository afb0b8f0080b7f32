package dev.linger.junit;

import com.sun.management.ThreadMXBean;
import dev.linger.LeakProfiler;
import dev.linger.analyzer.read.Recordings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * Repeats code in three rounds, and takes a reading after each. The first is the warm-up. Each of
 * the others doubles the total, so that even one array that doubles when full grows in both.
 */
final class Rounds {
  private static final int[] LENGTHS = {1, 1, 2};
  private static final long FINEST_INTERVAL = 256;
  private static final long COARSEST_INTERVAL = 1 << 20;
  private static final long SAMPLES_PER_ROUND = 50_000;

  /** Someone else's profiler samples far less, so it gets up to this many times the repetitions. */
  private static final int STRETCH = 20;

  private static final long LARGEST_STRETCH = 16 << 20;
  private static final Duration LONGEST_STRETCH = Duration.ofSeconds(1);

  /** Makes what the code captures, such as the test instance, a root that the search can see. */
  private static final List<ThrowingCallable> UNDER_TEST = new CopyOnWriteArrayList<>();

  private final ThrowingCallable code;
  private final int times;
  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  Rounds(ThrowingCallable code, int times) {
    this.code = code;
    this.times = times;
  }

  /** Throws whatever the code does, checked or not. */
  List<Reading> run() {
    UNDER_TEST.add(code);
    try (ProfilerLease lease = ProfilerLease.open(interval())) {
      if (LeakProfiler.isSuspended()) {
        throw new IllegalStateException("Linger is suspended, so it would see no leak");
      }
      long[] totals = new long[LENGTHS.length];
      long unit = times;
      long total = 0;
      for (int round = 0; round < LENGTHS.length; round++) {
        long most = round == 0 && !lease.isOwn() ? unit * STRETCH : unit * LENGTHS[round];
        long done = repeat(unit * LENGTHS[round], most);
        unit = round == 0 ? done : unit;
        total += done;
        totals[round] = total;
        Collector.collect();
        LeakProfiler.dump(lease.file(round + ".jfr"));
        // Until a dump has decoded them, the stacks of new samples are arrays that would count.
        ClassHistogram.take(lease.file(round + ".txt"));
      }
      if (lease.isOwn()) {
        LeakProfiler.stop();
      }
      // Only now, or the next round would find the readings on the heap.
      return read(lease, totals);
    } catch (IOException e) {
      throw Failures.rethrow(e);
    } finally {
      UNDER_TEST.remove(code);
    }
  }

  /** As fine as the code's appetite allows. Its first call loads classes, so the second counts. */
  private long interval() {
    call();
    long before = threads.getCurrentThreadAllocatedBytes();
    call();
    long perRound = (threads.getCurrentThreadAllocatedBytes() - before) * times;
    return Math.min(COARSEST_INTERVAL, Math.max(FINEST_INTERVAL, perRound / SAMPLES_PER_ROUND));
  }

  private long repeat(long fewest, long most) {
    long deadline = System.nanoTime() + LONGEST_STRETCH.toNanos();
    long budget = threads.getCurrentThreadAllocatedBytes() + LARGEST_STRETCH;
    long done = 0;
    while (done < fewest
        || (done < most
            && System.nanoTime() - deadline < 0
            && threads.getCurrentThreadAllocatedBytes() < budget)) {
      call();
      done++;
    }
    return done;
  }

  private void call() {
    try {
      code.call();
    } catch (Throwable e) {
      throw Failures.rethrow(e);
    }
  }

  private static List<Reading> read(ProfilerLease lease, long[] totals) throws IOException {
    List<Reading> readings = new ArrayList<>();
    for (int round = 0; round < totals.length; round++) {
      readings.add(
          new Reading(
              totals[round],
              Recordings.read(List.of(lease.file(round + ".jfr"))).sites(),
              ClassHistogram.parse(Files.readString(lease.file(round + ".txt")))));
    }
    return readings;
  }
}
