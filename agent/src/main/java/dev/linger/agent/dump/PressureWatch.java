package dev.linger.agent.dump;

import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.policy.Pressure;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import java.util.List;

/** Watches every pool that has a limit for {@link Pressure}. */
final class PressureWatch {
  private final Pressure heap = new Pressure();
  private final Pressure metaspace = new Pressure();
  private final Pressure direct = new Pressure();
  private final Pressure container = new Pressure();
  private final Pressure descriptors = new Pressure();
  private long descriptorLimit;
  private boolean ranOut;

  void prepare(JvmGauges gauges) {
    descriptorLimit = gauges.process().descriptorLimit();
  }

  /** Whether to dump now. Each pool takes its reading, whatever the others say. */
  boolean isRising(long now, Profile profile, JvmGauges gauges) {
    Generation latest = profile.latest();
    long directUsed =
        profile.tracker().map(tracker -> tracker.gauges().direct()).orElse(Emission.UNKNOWN);
    List<Boolean> warnings =
        List.of(
            heap.isRising(now, latest.heapAfterCollection(), Runtime.getRuntime().maxMemory()),
            metaspace.isRising(now, gauges.committedMetaspace(), gauges.maxMetaspace()),
            direct.isRising(now, directUsed, gauges.maxDirectMemory()),
            container.isRising(now, latest.resident(), gauges.memoryLimit()),
            descriptors.isRising(now, gauges.process().descriptors(), descriptorLimit));
    // Otherwise the file could go on saying healthy. Later errors add nothing to the first.
    boolean firstError = !ranOut && profile.outOfMemory().latest().isPresent();
    ranOut |= firstError;
    return firstError || warnings.contains(true);
  }
}
