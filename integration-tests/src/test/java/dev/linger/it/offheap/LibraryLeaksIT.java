package dev.linger.it.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.events.Pool;
import dev.linger.events.verdict.measure.Account;
import dev.linger.it.catalog.Catalog;
import dev.linger.it.catalog.Trial;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Report;
import dev.linger.programs.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Leaks outside the heap, and the accounts beside them. {@code CatalogIT} has all the cases. */
class LibraryLeaksIT {
  @TempDir Path folder;

  @Test
  void descriptorsAndTheirMemoryAreOneLeakThatExplainsBothPools() {
    Report.Entry leak = run("FolderScans", Jdk.newest()).suspects().get(0);

    assertThat(leak.json().required("count").asLong()).isCloseTo(600, withinPercentage(10));
    assertThat(leak.json().required("library").asText()).isEqualTo("libnio.so");
    Account descriptors = account(Pool.Kind.DESCRIPTORS);
    double left =
        (double) (descriptors.limit() - descriptors.level()) / descriptors.growthPerSecond();
    assertThat(leak.json().required("secondsUntilFull").asDouble())
        .isBetween(left / 1.5, left * 1.5);
    expectExplained(Pool.Kind.DESCRIPTORS, 2.0 / 3);
    // The pool's own level may fall meanwhile, as the JIT gives back more than the leak takes.
    List<Long> explained =
        Emissions.lastIn(recording()).pools().stream()
            .filter(pool -> pool.kind() == Pool.Kind.MALLOC)
            .findFirst()
            .orElseThrow()
            .explained();
    assertThat(explained.get(explained.size() - 1) - explained.get(0))
        .isCloseTo(leak.liveBytes(), withinPercentage(25));
  }

  @Tag("ci")
  @Test
  void proxyClassesAreALeakThatExplainsMetaspace() {
    Report.Entry leak = run("RemoteStubs", Jdk.current()).suspects().get(0);

    assertThat(leak.type()).isEqualTo("jdk.proxy*.$Proxy*");
    assertThat(leak.json().required("count").asLong()).isCloseTo(600, withinPercentage(25));
    // The profiles of the JIT and the classes of Linger itself take metaspace too.
    expectExplained(Pool.Kind.METASPACE, 0.5);
  }

  @Tag("ci")
  @Test
  void fragmentationIsNamedAndIsNoLeak() {
    assumeTrue(Files.exists(Build.TARGET.resolve("native/libworkshop.so")), "needs g++");
    // C2 gives megabytes back to malloc at any moment, which are rightly counted as kept free too.
    Report report = run("ShrunkBuffers", Jdk.current(), "-XX:TieredStopAtLevel=1");

    assertThat(report.json().required("notes").toString()).contains("This is fragmentation");
    // Each step leaves a hole of about 100 KB. A busy machine makes fewer steps.
    double fullPace = Workload.STEPS_PER_SECOND * 100_000.0;
    assertThat(account(Pool.Kind.MALLOC_FREE).growthPerSecond())
        .isBetween(fullPace / 3, fullPace * 1.5);
  }

  @Tag("slow")
  @Test
  void aHeapThatZgcMapsThreeTimesCountsOnce() {
    Trial trial =
        Trial.run(
            Catalog.named("StartupData"),
            Jdk.current(),
            recording(),
            List.of("-XX:+UseZGC", "-Xms256m", "-XX:+AlwaysPreTouch"),
            List.of());

    assertThat(trial.faults()).as("%s", trial).isEmpty();
    assertThat(account(Pool.Kind.PROCESS).level()).isBetween(256L << 20, 512L << 20);
  }

  private Report run(String name, Jdk jdk, String... flags) {
    Trial trial = Trial.run(Catalog.named(name), jdk, recording(), List.of(flags), List.of());
    assertThat(trial.faults()).as("%s", trial).isEmpty();
    return Report.of(recording());
  }

  private Path recording() {
    return folder.resolve("case.jfr");
  }

  private void expectExplained(Pool.Kind kind, double share) {
    Account account = account(kind);
    assertThat(account.explainedPerSecond())
        .as("%s", account)
        .isGreaterThan(account.growthPerSecond() * share);
  }

  private Account account(Pool.Kind kind) {
    return Account.of(Emissions.lastIn(recording())).stream()
        .filter(account -> account.kind() == kind)
        .findFirst()
        .orElseThrow();
  }
}
