package dev.linger.it.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Pool;
import dev.linger.events.Sample;
import dev.linger.it.harness.AsyncProfilerLibrary;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Preload;
import dev.linger.it.harness.Report;
import dev.linger.programs.offheap.Indexer;
import dev.linger.programs.offheap.NativeCache;
import dev.linger.programs.offheap.Workshop.Way;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("ci")
class LibraryHooksIT {
  private static final long SMALL_BLOCKS =
      (long) KnownAmounts.THREADS * KnownAmounts.BLOCKS * KnownAmounts.SMALL;

  /**
   * Under {@code -Xcheck:jni}, JDK 17 warns of its own native code when an agent lists the classes.
   */
  private static final String THE_JDKS_OWN_WARNING =
      "WARNING: JNI local refs: .*\\R\\s+at sun\\.instrument\\.InstrumentationImpl\\.getAllLoadedClasses0";

  @TempDir Path folder;

  @BeforeAll
  static void needsTheTestLibraries() {
    assumeTrue(Files.exists(Build.TARGET.resolve("native/libworkshop.so")), "needs g++");
  }

  @Test
  void knownAmountsAreEstimatedWithinATenthAfterAnAttach() {
    expectKnownAmounts(Jvm.of(Jdk.current(), KnownAmounts.class).classPath(Build.AGENT_JAR));
  }

  @Test
  void soTheyAreBesideAPreloadedJemalloc() {
    expectKnownAmounts(withJemalloc(Jvm.of(Jdk.newest(), KnownAmounts.class).agent()));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void soTheyAreBesideAsyncProfiler(Jdk jdk) throws IOException {
    String profiler =
        "-agentpath:" + AsyncProfilerLibrary.in(folder) + "=start,event=itimer,interval=1ms";
    expectKnownAmounts(Jvm.of(jdk, KnownAmounts.class).flags(profiler).agent());
  }

  private void expectKnownAmounts(Jvm jvm) {
    jvm.in(folder).run().orFail();

    assertThat(
            bytes(
                "native-threads",
                s ->
                    s.thread().equals("keeper")
                        && s.site().stack().equals(List.of("libworkshop.so!workshop::allocate"))))
        .isCloseTo(SMALL_BLOCKS, withinPercentage(10));
    assertThat(
            bytes(
                "java-threads",
                s ->
                    s.site().type().equals("libworkshop.so")
                        && s.site().stack().toString().contains("keepSmallBlocks")))
        .isCloseTo(SMALL_BLOCKS, withinPercentage(10));
    for (Way way : Way.values()) {
      assertThat(bytes("ways", s -> s.thread().equals(way.name())))
          .as(way.name())
          .isEqualTo((long) KnownAmounts.KEPT_OF_EACH_WAY * KnownAmounts.LARGE);
    }
    assertThat(Emissions.total(emission("ways"), Category.DESCRIPTOR).count())
        .as("descriptors that were closed without a hook")
        .isZero();
    assertThat(bytes("elsewhere", s -> true)).as("counted twice").isLessThan(200_000);
    assertThat(List.of(Category.EXTERNAL, Category.ZLIB, Category.DIRECT_BUFFER))
        .allSatisfy(
            category ->
                assertThat(Emissions.total(emission("elsewhere"), category).count())
                    .isGreaterThanOrEqualTo(20));
  }

  /** Some 500 samples, so 25% is over five standard errors. */
  @Test
  void blocksThatAreFreedThroughALookedUpPointerAreNoLeak() {
    Jvm.of(Jdk.newest(), LookedUpFree.class).agent("file=out.jfr").in(folder).run().orFail();

    Report report = Report.of(folder.resolve("out.jfr"));
    assertThat(report.verdict()).as("%s", report).isEqualTo("healthy");
    assertThat(bytes("out", s -> s.site().type().equals("libworkshop.so")))
        .isCloseTo((long) LookedUpFree.KEPT * LookedUpFree.MEAN_SIZE, withinPercentage(25));
  }

  @Test
  void hooksSurviveLoadingUnloadingStartAndStop() {
    expectHazardsSurvived(Jvm.of(Jdk.current(), HookHazards.class).arguments(15));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void soTheyDoForLongerWithZgcAndJemalloc(Jdk jdk) {
    expectHazardsSurvived(
        withJemalloc(Jvm.of(jdk, HookHazards.class)).flags("-XX:+UseZGC").arguments(100));
  }

  private void expectHazardsSurvived(Jvm jvm) {
    Outcome outcome =
        jvm.agent()
            .flags("-Xmx128m", "-Xcheck:jni", "--enable-native-access=ALL-UNNAMED")
            .in(folder)
            .run()
            .orFail();

    assertThat(outcome.number("fewestRepeats")).isPositive();
    assertThat((outcome.out() + outcome.err()).replaceAll(THE_JDKS_OWN_WARNING, ""))
        .doesNotContain("[linger]", "WARNING", "Warning");
    assertThat(
            bytes(
                "end", s -> s.site().type().equals("libplugin.so") && s.size() == HookHazards.KEPT))
        .isEqualTo(HookHazards.KEPT);
    assertThat(bytes("end", s -> s.site().type().equals("libworkshop.so"))).isZero();
  }

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void hooksGiveVirtualThreadsTheirStacksAndAreTakenOutAtTheStop(Jdk jdk) {
    Outcome outcome = Jvm.of(jdk, HookedState.class).agent().in(folder).run().orFail();

    assertThat(outcome.value("running")).isEqualTo("free close");
    assertThat(outcome.value("stopped")).isEmpty();
    if (jdk.feature() >= 21) {
      assertThat(bytes("stacks", s -> s.site().stack().toString().contains("keepOnVirtualThread")))
          .isCloseTo(10_000_000L, withinPercentage(10));
    }
    // The JVM's compilers take and give back some megabytes meanwhile, so the sum is closer.
    long inUse = firstLevel(Pool.Kind.MALLOC);
    long free = firstLevel(Pool.Kind.MALLOC_FREE);
    assertThat(inUse + free)
        .isCloseTo(outcome.number("inUse") + outcome.number("free"), withinPercentage(10));
    assertThat(inUse).isCloseTo(outcome.number("inUse"), withinPercentage(25));
    assertThat(free).isGreaterThan(0);
  }

  private long firstLevel(Pool.Kind kind) {
    return emission("pools").pools().stream()
        .filter(pool -> pool.kind() == kind)
        .findFirst()
        .orElseThrow()
        .levels()
        .get(0);
  }

  @Test
  void freesThatAnotherToolHasHookedTurnMallocOffAndShowNoLeak() throws IOException {
    Path recording = folder.resolve("out.jfr");
    Outcome outcome =
        Jvm.of(Jdk.current(), NativeCache.class)
            .flags("-agentpath:" + AsyncProfilerLibrary.in(folder) + "=start,nativemem=1m")
            .agent("file=" + recording)
            .arguments("fixed", 1)
            .run()
            .orFail();

    assertThat(outcome.err().lines().filter(line -> line.startsWith("[linger]")))
        .singleElement()
        .asString()
        .contains("malloc is not tracked", "another tool");
    assertThat(bytes("out", s -> true)).isZero();
    assertThat(emission("out").run().blindSpots())
        .anyMatch(spot -> spot.startsWith("malloc is not tracked"));
  }

  @Test
  void whereMallocIsNotTrackedNoLibraryHasHooksForIt() {
    assumeTrue(Preload.JEMALLOC.file().isPresent(), "jemalloc is not installed");

    Outcome outcome =
        withJemalloc(Jvm.of(Jdk.current(), ForeignAllocator.class))
            .agent()
            .in(folder)
            .run()
            .orFail();

    assertThat(outcome.value("before")).isEqualTo("free close");
    assertThat(outcome.err()).contains("malloc is not tracked: libcopies.so");
    assertThat(outcome.value("after")).isEqualTo("close");
  }

  @Tag("slow")
  @Test
  void withMallocOffTheGrowthIsStillSaidToBeInUse() {
    Path recording = folder.resolve("out.jfr");
    Outcome outcome =
        Jvm.of(Jdk.current(), Indexer.class)
            .agent("malloc=false", "file=" + recording)
            .arguments("leak", 20)
            .run()
            .orFail();

    assertThat(outcome.err()).isEmpty();
    assertThat(emission("out").run().blindSpots())
        .contains("malloc and descriptors are not tracked: malloc=false.");
    assertThat(Report.of(recording).json().toString())
        .contains("it is in use, so it is not fragmentation");
  }

  private static Jvm withJemalloc(Jvm jvm) {
    assumeTrue(Preload.JEMALLOC.file().isPresent(), "jemalloc is not installed");
    return Preload.JEMALLOC.into(jvm);
  }

  private Emission emission(String name) {
    return Emissions.lastIn(folder.resolve(name + ".jfr"));
  }

  private long bytes(String recording, Predicate<Sample> wanted) {
    return emission(recording).blocks().stream()
        .filter(sample -> sample.site().category() == Category.MALLOC)
        .filter(wanted)
        .mapToLong(Sample::weight)
        .sum();
  }
}
