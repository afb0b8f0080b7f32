package dev.linger.junit;

import static dev.linger.junit.LeakAssertions.assertThatReferentOf;
import static dev.linger.junit.LeakAssertions.assertThatRepeating;
import static dev.linger.junit.LeakAssertions.assertThatResultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.LeakProfiler;
import dev.linger.Options;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.zip.Deflater;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeakAssertionsIT {
  private static final List<Object> KEPT = new ArrayList<>();

  private record Order(long id) {}

  @AfterEach
  void release() {
    KEPT.clear();
  }

  private static Order keepOrder() {
    Order order = new Order(KEPT.size());
    KEPT.add(order);
    return order;
  }

  @Test
  void oneSmallObjectEachTimeFailsWithItsHolderAndStack() {
    assertThatThrownBy(() -> assertThatRepeating(LeakAssertionsIT::keepOrder).doesNotLeak())
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "$Order",
            "static dev.linger.junit.LeakAssertionsIT.KEPT",
            "LeakAssertionsIT.keepOrder:");
    assertThat(LeakProfiler.isRunning()).isFalse();
  }

  @Test
  void aToleratedLeakPasses() {
    assertThatRepeating(LeakAssertionsIT::keepOrder).tolerating(100).doesNotLeak();
    assertThat(KEPT).hasSizeGreaterThan(4000);
  }

  @Tag("ci")
  @Test
  void oneArrayThatOnlyDoublesFails() {
    StringBuilder log = new StringBuilder();
    assertThatThrownBy(() -> assertThatRepeating(() -> log.append("one more line\n")).doesNotLeak())
        .hasMessageContaining("byte[]");
  }

  @Test
  void nativeMemoryThatIsKeptFails() {
    assertThatThrownBy(
            () ->
                assertThatRepeating(() -> KEPT.add(ByteBuffer.allocateDirect(16 << 10)))
                    .times(100)
                    .doesNotLeak())
        .hasMessageContainingAll(
            "Direct buffers", "LeakAssertionsIT.KEPT", "LeakAssertionsIT.lambda");
  }

  @Test
  void garbageAndReleasedNativeMemoryPass() {
    assertThatRepeating(
            () -> {
              KEPT.add(new byte[10_000]);
              KEPT.add(ByteBuffer.allocateDirect(1000));
              new Deflater().end();
              KEPT.clear();
            })
        .doesNotLeak();
  }

  @Test
  void aCacheThatWasFullBeforeSamplingBeganPasses() {
    Deque<Order> recent = new ArrayDeque<>();
    for (int i = 0; i < 20_000; i++) {
      recent.add(new Order(i));
    }
    assertThatRepeating(() -> recent.add(new Order(recent.remove().id() + 1))).doesNotLeak();
  }

  @Test
  void whatTheCodeThrowsIsPassedOnAndTheProfilerStops() {
    int[] calls = {0};
    assertThatThrownBy(
            () ->
                assertThatRepeating(
                        () -> {
                          if (++calls[0] == 50) {
                            throw new IOException("disk full");
                          }
                        })
                    .doesNotLeak())
        .isInstanceOf(IOException.class);
    assertThat(LeakProfiler.isRunning()).isFalse();
  }

  @Test
  void aProfilerThatTheUserStartedIsUsedAndLeftRunning(@TempDir Path folder) {
    assertThat(LeakProfiler.start(Options.parse("log=off,file=" + folder.resolve("own.jfr"))))
        .isTrue();
    try {
      assertThatThrownBy(() -> assertThatRepeating(() -> KEPT.add(new long[40])).doesNotLeak())
          .hasMessageContainingAll("long[]", "LeakAssertionsIT.KEPT");
      assertThat(LeakProfiler.isRunning()).isTrue();

      LeakProfiler.suspend();
      assertThatThrownBy(() -> assertThatRepeating(() -> {}).doesNotLeak())
          .isInstanceOf(IllegalStateException.class);
      assertThat(LeakProfiler.isSuspended()).isTrue();
    } finally {
      LeakProfiler.stop();
    }
  }

  @Test
  void aHeldResultFailsWithItsHolderAndStack() {
    assertThatThrownBy(() -> assertThatResultOf(LeakAssertionsIT::keepOrder).isCollectable())
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "$Order",
            "static dev.linger.junit.LeakAssertionsIT.KEPT",
            "LeakAssertionsIT.keepOrder:");
  }

  @Test
  void aReferentIsCollectableOnceItsHolderLetsGo() {
    WeakReference<Order> order = new WeakReference<>(keepOrder());
    assertThatThrownBy(() -> assertThatReferentOf(order).as("the order").isCollectable())
        .hasMessageContainingAll("[the order]", "LeakAssertionsIT.KEPT");

    KEPT.clear();
    assertThatReferentOf(order).isCollectable();
    assertThatResultOf(() -> new Order(1)).isCollectable();
  }

  @Test
  void anAssertionsOptionsDoNotStickToALaterStart() {
    assertThatRepeating(() -> {}).times(10).doesNotLeak();

    try {
      assertThat(LeakProfiler.start()).isTrue();
      assertThat(LeakProfiler.status())
          .endsWith(
              "file: "
                  + Path.of("linger-" + ProcessHandle.current().pid() + ".jfr").toAbsolutePath())
          .doesNotContain("of 16384");
    } finally {
      LeakProfiler.stop();
    }
  }
}
