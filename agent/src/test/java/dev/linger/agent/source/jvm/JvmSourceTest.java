package dev.linger.agent.source.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.host.NativeLibrary;
import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.source.Allocation;
import dev.linger.agent.source.AllocationSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class JvmSourceTest implements AllocationSource.Sink {
  private static final long HEAP = 1 << 30;

  private final List<Object> kept = new ArrayList<>();
  private final List<Allocation> received = new ArrayList<>();
  private long free = HEAP;

  private interface Kept {}

  @Override
  public void sampled(Allocation allocation) {
    if (allocation.identity().type() == Kept[].class) {
      received.add(allocation);
    }
  }

  @Override
  public void mayProbeLocals(long now) {}

  @Test
  void samplesThatWaitForRoomStillKnowOfTheCollectionThatTheySurvived() {
    JvmSource source =
        JvmSource.open(
            Options.parse("interval=16k"),
            new NativeLibrary(),
            new RoomGauge(HEAP, () -> free, () -> 0),
            "");
    try {
      source.connect(this, new Clock());
      source.enable(true);
      keep(16 << 20);
      free = 0;
      source.flush();
      keep(4 << 20);
      System.gc();

      source.flush();
      int withoutRoom = received.size();
      free = HEAP;
      source.flush();
      source.flush();

      assertThat(received).hasSizeGreaterThan(2 * withoutRoom);
      assertThat(received.stream().filter(sample -> !sample.sentinel().refersTo(null)).count())
          .as("samples that seem to have been through no collection")
          .isZero();
    } finally {
      source.close();
    }
  }

  @Test
  void aBacklogThinsSmallObjectsAndLosesNoHugeOne() {
    JvmSource source =
        JvmSource.open(
            Options.parse(""), new NativeLibrary(), new RoomGauge(HEAP, () -> free, () -> 0), "");
    try {
      source.connect(this, new Clock());
      source.enable(true);
      for (int i = 0; i < 64; i++) {
        kept.clear();
        keep(4 << 20);
      }
      for (int i = 0; i < 4; i++) {
        kept.add(new Kept[4 << 20]);
      }

      source.flush();

      assertThat(received)
          .filteredOn(sample -> sample.size() > 1 << 20)
          .hasSize(4)
          .allMatch(sample -> sample.weight() < 1.01 * (double) sample.size());
    } finally {
      source.close();
    }
  }

  private void keep(int bytes) {
    for (int i = 0; i < bytes / 2_048; i++) {
      kept.add(new Kept[512]);
    }
  }
}
