package dev.linger.it.holders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.events.Cost;
import dev.linger.events.Emission;
import dev.linger.events.HeapTotal;
import dev.linger.events.RootPath;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessor;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.programs.heap.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of root, and every holder of one leak, with no full collection to help. */
class RootsIT {
  private static final long LEAKED = 30 << 20;

  @TempDir Path folder;

  static Stream<Arguments> all() {
    return Stream.of(HiddenLeak.Root.values())
        .flatMap(root -> Jdk.all().stream().map(jdk -> Arguments.of(root, jdk)));
  }

  @Tag("ci")
  @ParameterizedTest
  @EnumSource(names = {"VIRTUAL_THREADS", "FINALIZER"})
  void aLeakBehindAHiddenRootIsNamed(HiddenLeak.Root root) throws IOException {
    soItIsOnEveryJdk(root, Jdk.newest());
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("all")
  void soItIsOnEveryJdk(HiddenLeak.Root root, Jdk jdk) throws IOException {
    assumeTrue(
        root != HiddenLeak.Root.VIRTUAL_THREADS || jdk.feature() >= 21,
        "needs JDK 21 or later, for virtual threads");
    Object library = root == HiddenLeak.Root.JNI ? compileLibrary(jdk) : "none";
    Emission emission = run(Jvm.of(jdk, HiddenLeak.class).arguments(root, library));
    String holder =
        switch (root) {
          case PARKED_THREAD -> "HiddenLeak.serve of thread";
          case VIRTUAL_THREADS -> "HiddenLeak.waitForEver of a virtual thread";
          case JNI -> "a JNI global reference to java.util.ArrayList";
          case FINALIZER -> "java.lang.ref.Finalizer";
        };
    Suspect suspect = onlySuspect(emission);
    assertThat(suspect.holder()).contains(holder);
    assertThat(emission.holders())
        .filteredOn(found -> found.name().equals(suspect.holder()))
        .anySatisfy(found -> assertThat(found.liveBytes()).isCloseTo(LEAKED, withinPercentage(10)));
  }

  @Test
  void memoryThatIsHeldTwiceIsOneSuspectWithBothHolders() {
    Suspect suspect = onlySuspect(run(Jvm.of(Jdk.current(), PinnedTwice.class)));
    assertThat(
            Stream.concat(
                Stream.of(suspect.holder()),
                suspect.heldBy().alsoHeldBy().stream().map(RootPath::holder)))
        .containsExactlyInAnyOrder(
            PinnedTwice.class.getName() + ".RECEIPTS",
            "thread local " + PinnedTwice.class.getName() + "$Trail");
    assertThat(suspect.heldBy().retainedBytes()).isCloseTo(LEAKED, withinPercentage(10));
  }

  @Tag("ci")
  @Test
  void searchesLeaveAHistoryOfTheHolderAndItsEntriesAreCountedInBetween() {
    Emission emission = run(Jvm.of(Jdk.current(), Sessions.class).arguments("leak"));
    Suspect suspect = onlySuspect(emission);
    assertThat(suspect.heldBy().alsoHeldBy()).isEmpty();
    assertThat(emission.costs())
        .anyMatch(cost -> cost.purpose() == Cost.Purpose.INVESTIGATION && cost.cpuTime() > 0);
    assertThat(emission.holderHistories())
        .filteredOn(history -> history.holder().equals(suspect.holder()))
        .singleElement()
        .satisfies(
            history -> {
              assertThat(history.bytes()).hasSizeGreaterThan(1).isSorted();
              assertThat(history.entries()).hasSizeGreaterThan(2 * history.bytes().size());
              assertThat(history.times())
                  .isSubsetOf(emission.heapTotals().stream().map(HeapTotal::time).toList());
            });
  }

  private Emission run(Jvm jvm) {
    Path recording = folder.resolve("leak.jfr");
    jvm.agent("file=" + recording, "gc=false").flags("-Xmx256m").run().orFail();
    return Emissions.lastIn(recording);
  }

  private static Suspect onlySuspect(Emission emission) {
    List<Suspect> suspects = Assessor.assess(emission).suspects();
    assertThat(suspects).as("%s", Assessor.assess(emission)).hasSize(1);
    return suspects.get(0);
  }

  private Path compileLibrary(Jdk jdk) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("keep.c"),
            """
            #include <jni.h>
            void Java_dev_linger_it_holders_HiddenLeak_keep(JNIEnv *env, jclass type, jobject kept) {
              (*env)->NewGlobalRef(env, kept);
            }
            """);
    Path library = folder.resolve("libkeep.so");
    String include = "-I" + jdk.home().resolve("include");
    ProcessBuilder cc =
        new ProcessBuilder(
            "cc",
            "-shared",
            "-fPIC",
            include,
            include + "/linux",
            "-o",
            library.toString(),
            source.toString());
    try (Child child = Child.start(cc, Duration.ofMinutes(1))) {
      child.finish().orFail();
    }
    return library;
  }
}
