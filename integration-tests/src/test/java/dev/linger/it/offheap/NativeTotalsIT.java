package dev.linger.it.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.NativeTotal;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.Gauges;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("ci")
class NativeTotalsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void totalsEqualTheJvmsOwnAfterThreadsFreeEachOthersBlocks(Jdk jdk) {
    // Eight busy threads on a loaded machine can outrun the worker, which is not the point here.
    Outcome jvm =
        Jvm.of(jdk, Handover.class)
            .agent("native-lag=slow", "cutoff=0")
            .flags("-Xmx256m", Gauges.NMT)
            .in(folder)
            .run()
            .orFail();
    assertThat(List.of("reused", "other", "direct.bytes", "mapped.bytes"))
        .allSatisfy(counter -> assertThat(jvm.number(counter)).isGreaterThan(10_000));

    NativeTotal direct = change(Category.DIRECT_BUFFER);
    NativeTotal mapped = change(Category.MAPPED_FILE);
    assertSoftly(
        softly -> {
          softly
              .assertThat(direct.committed() + change(Category.UNSAFE).committed())
              .as("NMT's Other")
              .isEqualTo(jvm.number("other"));
          softly
              .assertThat(direct.committed())
              .as("direct bytes")
              .isEqualTo(jvm.number("direct.bytes"));
          softly
              .assertThat(direct.count())
              .as("direct buffers")
              .isEqualTo(jvm.number("direct.count"));
          softly
              .assertThat(mapped.reserved())
              .as("mapped bytes")
              .isEqualTo(jvm.number("mapped.bytes"));
          softly.assertThat(mapped.count()).as("mappings").isEqualTo(jvm.number("mapped.count"));
        });
  }

  private NativeTotal change(Category category) {
    NativeTotal before = Emissions.total(Emissions.lastIn(folder.resolve("before.jfr")), category);
    NativeTotal after = Emissions.total(Emissions.lastIn(folder.resolve("after.jfr")), category);
    return new NativeTotal(
        category,
        after.count() - before.count(),
        after.reserved() - before.reserved(),
        after.committed() - before.committed(),
        Emission.UNKNOWN);
  }
}
