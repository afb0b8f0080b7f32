package dev.linger.agent.sampling;

import dev.linger.agent.source.Allocation;
import dev.linger.agent.source.AllocationSource;
import dev.linger.agent.source.Identity;
import dev.linger.events.Emission;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;

/**
 * Takes samples from a source. It can run on application threads in the middle of anything, so it
 * takes no lock and, once {@linkplain #warmUp warmed up}, loads no class.
 */
final class Intake implements AllocationSource.Sink {
  /** Holds what one thread samples between two ticks, at the densest. */
  private static final int RECORDER_CAPACITY = 2048;

  private final LocalProbes probes;
  private final Recorders<Buffer> recorders = new Recorders<>(Buffer::new);
  private volatile long heapUsed = Emission.UNKNOWN;
  private volatile long collections;

  /** One thread's new samples. When full it thins itself, and loses no weight. */
  private static final class Buffer extends Recorder {
    final SampleQueue<HeapSample> samples = new SampleQueue<>(RECORDER_CAPACITY, System.nanoTime());
  }

  Intake(LocalProbes probes) {
    this.probes = probes;
    warmUp();
  }

  @Override
  public void mayProbeLocals(long now) {
    probes.probeIfDue(now);
  }

  @Override
  public void sampled(Allocation allocation) {
    HeapSample sample = new HeapSample(allocation, heapUsed, collections);
    Buffer buffer = recorders.enter();
    if (buffer != null) {
      try {
        buffer.samples.add(sample);
      } finally {
        buffer.state = Recorder.IDLE;
      }
    }
  }

  void collected(long heapAfter, long collectionsSoFar) {
    heapUsed = heapAfter;
    collections = collectionsSoFar;
  }

  /** Brings the threads inside to a safepoint, and takes their samples. */
  void drain(Duration timeout, SampleQueue<HeapSample> receiver) {
    recorders.retire(timeout, buffer -> buffer.samples.moveTo(receiver));
  }

  /** Runs the slow path once, which loads and links all that it uses. */
  private void warmUp() {
    Identity identity = Identity.of(new int[0]);
    for (int i = 0; i < 2; i++) {
      sampled(
          new Allocation(
              i == 0 ? identity : identity.withoutObject(),
              1,
              1,
              0,
              Thread.currentThread(),
              0,
              List::of,
              new WeakReference<>(this),
              0));
    }
    drain(Duration.ZERO, new SampleQueue<>(1, 0));
  }
}
