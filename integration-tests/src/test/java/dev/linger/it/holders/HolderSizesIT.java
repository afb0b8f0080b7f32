package dev.linger.it.holders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.Gauges;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holders' sizes, against what the live heap loses when each is released. */
@Tag("ci")
class HolderSizesIT {
  private static final List<String> COLLECTORS =
      List.of("-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseZGC");

  @TempDir Path folder;

  static Stream<Arguments> dealtOut() {
    List<Jdk> jdks = Jdk.all();
    return IntStream.range(0, COLLECTORS.size())
        .mapToObj(
            i ->
                Arguments.of(
                    jdks.get(Math.floorMod(i - COLLECTORS.size(), jdks.size())),
                    COLLECTORS.get(i)));
  }

  static Stream<Arguments> all() {
    List<String> more =
        List.of("-XX:+UseSerialGC", "-XX:+UseShenandoahGC", "-XX:-UseCompressedOops");
    return Stream.concat(
        Jdk.all().stream()
            .flatMap(
                jdk ->
                    Stream.concat(COLLECTORS.stream(), more.stream())
                        .map(flag -> Arguments.of(jdk, flag))),
        Jdk.all().stream()
            .filter(jdk -> jdk.feature() >= 25)
            .map(jdk -> Arguments.of(jdk, "-XX:+UseCompactObjectHeaders")));
  }

  @ParameterizedTest
  @MethodSource("dealtOut")
  void theyAreRightWhileTheApplicationMutates(Jdk jdk, String flag) {
    Path recording = folder.resolve("holders.jfr");
    Outcome outcome =
        Jvm.of(jdk, Releases.class)
            .agent("file=" + folder.resolve("exit.jfr"), "cutoff=60s")
            // Otherwise Serial and Parallel leave dead objects in the heap that is measured.
            .flags(Gauges.EXACT_HEAP)
            .flags("-Xmx256m", flag)
            .arguments(recording)
            .run()
            .orFail();
    List<Holder> holders = Emissions.lastIn(recording).holders();
    for (String field : List.of("hashed", "ordered", "sorted", "linked", "listed")) {
      // A search is no snapshot: it can count what passes through a queue while it runs.
      double passed = field.equals("linked") ? outcome.number("replaced") : 0;
      double most = outcome.number(field) * (1 + Math.max(0.1, passed / Releases.ENTRIES));
      assertThat(holders)
          .filteredOn(holder -> holder.name().equals(Releases.class.getName() + "." + field))
          .singleElement()
          .satisfies(
              holder -> {
                assertThat((double) holder.liveBytes())
                    .as("%s", holder)
                    .isBetween(outcome.number(field) * 0.9, most);
                assertThat(holder.entries()).isBetween(39_999L, 40_000L);
              });
    }
  }

  @Test
  void aHiddenClassBelongsToWhatKeepsIt() {
    Path recording = folder.resolve("hidden.jfr");
    Jvm.of(Jdk.current(), HiddenClasses.class).agent("file=" + recording).run().orFail();

    assertThat(Emissions.lastIn(recording).holders())
        .filteredOn(holder -> holder.liveBytes() >= HiddenClasses.BYTES)
        .extracting(
            holder -> holder.path().kind(), holder -> holder.liveBytes() / HiddenClasses.BYTES)
        .containsExactly(tuple(RootPath.Kind.STATIC, 3L), tuple(RootPath.Kind.CLASS_LOADER, 1L));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("all")
  void soTheyAreWithEveryCollectorAndLayout(Jdk jdk, String flag) {
    theyAreRightWhileTheApplicationMutates(jdk, flag);
  }
}
