package dev.linger.it.holders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.events.Holder;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("ci")
class HazardsIT {
  private static final String NO_FOLDER = "no-such-folder";

  @TempDir Path folder;

  @ParameterizedTest(name = "library-dir={0}")
  @ValueSource(strings = {".", NO_FOLDER})
  void aRedefinitionThatTheJvmRefusesChangesNoLayout(String libraryFolder) throws IOException {
    Outcome outcome =
        hazard("redefinition", "library-dir=" + folder.resolve(libraryFolder))
            .flags("-javaagent:" + redefiningAgent())
            .run()
            .orFail();
    assertThat(outcome.value("refused")).isEqualTo("true");
    assertThat(Emissions.lastIn(recording()).holders())
        .filteredOn(holder -> holder.name().endsWith("Hazards.KEPT"))
        .singleElement()
        .satisfies(holder -> assertThat(holder.liveBytes()).isBetween(4L << 20, 5L << 20));
  }

  @Test
  void aProbeOfLocalsLooksAtOnlyAPartOfADeepStack() {
    Outcome outcome =
        hazard("deep", "library-dir=" + folder.resolve(NO_FOLDER)).flags("-Xss16m").run().orFail();
    assertThat(outcome.number("mostBytesInOneStep")).isLessThan(1 << 20);
  }

  @Test
  void aCollectionThatTheJvmDroppedDoesNotCount() {
    assumeTrue(
        Jdk.all().get(0).feature() <= 21,
        "needs JDK 17 or 21, which drop a collection during a critical section");
    Outcome outcome = hazard("critical", "gc=true").flags("-XX:+UseSerialGC").run().orFail();
    assertThat(outcome.number("fullCollections")).isZero();
    assertThat(Emissions.lastIn(recording()).heapTotal().orElseThrow().collected()).isFalse();
  }

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void aSearchDoesNotReviveWhatAConcurrentCollectorHasFoundDead(Jdk jdk) {
    Outcome outcome =
        hazard(jdk, "soft", "gc=false").flags("-XX:+UseZGC", "-XX:SoftRefLRUPolicyMSPerMB=0").run();
    assertThat(outcome.orFail().value("running")).isEqualTo("true");
  }

  @Test
  void aListIsCountedAlthoughItsArrayIsReplacedAndCollectedDuringTheSearch() {
    hazard("copied", "gc=false").flags("-Xmn16m").run().orFail();

    assertThat(largest("Hazards.LISTENERS").liveBytes())
        .isCloseTo(50_000_000L, withinPercentage(10));
  }

  @Test
  void objectsOfEightBytesAreCounted() {
    assumeTrue(Jdk.newest().feature() >= 25, "needs JDK 25, for compact object headers");

    hazard(Jdk.newest(), "tiny", "gc=false").flags("-XX:+UseCompactObjectHeaders").run().orFail();

    assertThat(largest("Hazards.LISTENERS").liveBytes())
        .isCloseTo(12_000_000L, withinPercentage(1));
  }

  @Test
  void theThreadsThatOnePauseCanListStandForTheRestOfTheirPool() {
    hazard("threads", "gc=true").run().orFail();

    assertThat(largest("\"connection-#\"").liveBytes())
        .isCloseTo(100_000_000L, withinPercentage(10));
  }

  @Test
  void virtualThreadsAreListedAlthoughOnlyALocalLeadsToThem() {
    assumeTrue(Jdk.newest().feature() >= 21, "needs JDK 21 or later, for virtual threads");

    hazard(Jdk.newest(), "executor", "gc=true").run().orFail();

    assertThat(largest("of a virtual thread").liveBytes())
        .isCloseTo(25_000_000L, withinPercentage(10));
  }

  private Holder largest(String ending) {
    return Emissions.lastIn(recording()).holders().stream()
        .filter(holder -> holder.name().endsWith(ending))
        .max(Comparator.comparingLong(Holder::liveBytes))
        .orElseThrow();
  }

  private Jvm hazard(String name, String option) {
    return hazard(Jdk.all().get(0), name, option);
  }

  private Jvm hazard(Jdk jdk, String name, String option) {
    return Jvm.of(jdk, SearchHazards.class)
        .agent("file=" + folder.resolve("exit.jfr"), option)
        .flags("-Xmx256m")
        .arguments(name, recording());
  }

  private Path recording() {
    return folder.resolve("dump.jfr");
  }

  private Path redefiningAgent() throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.putValue("Premain-Class", SearchHazards.class.getName());
    attributes.putValue("Can-Redefine-Classes", "true");
    Path jar = folder.resolve("redefining.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }
}
