package dev.linger.it.hardening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.it.catalog.Catalog;
import dev.linger.it.catalog.Trial;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Setup;
import dev.linger.programs.hardening.EarlyExhaustion;
import dev.linger.programs.hardening.FreesWhenFull;
import dev.linger.programs.hardening.NearlyFull;
import dev.linger.programs.hardening.NoRoomForAStack;
import dev.linger.programs.hardening.ShortLivedGiants;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A host whose heap is full, or nearly so, fares as it would without the agent. */
@Tag("ci")
class FullHeapIT extends WithHost {
  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void aHeapThatFillsRightAfterTheStartBreaksNothing(Setup setup) {
    assertRecovers(setup, "-Xmx64m", 150);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void norDoesItAtAnyOtherMomentOrWithALargerHeap(Setup setup) {
    for (int round = 0; round < 20; round++) {
      assertRecovers(setup, round % 2 == 0 ? "-Xmx64m" : "-Xmx256m", 30 * round);
    }
  }

  private void assertRecovers(Setup setup, String heap, int afterMillis) {
    Outcome outcome =
        withDefaults(setup, EarlyExhaustion.class).flags(heap).arguments(afterMillis).run();

    assertThat(outcome.orFail().value("outcome")).isEqualTo("Outcome[state=recovered]");
    assertThat(outcome.err()).doesNotContain("internal error", "Could not initialize");
  }

  @Test
  void freeingNativeBlocksInAFullHeapDoesNotCostACollectionEach() {
    Outcome outcome =
        withDefaults(new Setup(Jdk.current(), "jvm"), FreesWhenFull.class).flags("-Xmx64m").run();

    // An allocation that fails takes up to six, and each of four threads may have one.
    assertThat(outcome.orFail().number("collections")).isLessThanOrEqualTo(24);
  }

  /** Serial can hand out a few bytes, where G1 needs a whole free region. */
  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void aStackThatFindsNoRoomDoesNotCostTheRecording(Jdk jdk) {
    Outcome outcome =
        host.watched(jdk, NoRoomForAStack.class).flags("-Xmx64m", "-XX:+UseSerialGC").run();

    assertThat(outcome.orFail().err()).doesNotContain("internal error", "no recording");
    host.assertSawWitness();
  }

  @ParameterizedTest
  @ValueSource(strings = {"jvm", "bytecode"})
  void aSmallHeapThatTheApplicationNearlyFillsIsEnough(String sampler) {
    assertFits(new Setup(Jdk.current(), sampler), 32, 20);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void soItIsOnEveryJdkAndWithALargerOne(Setup setup) {
    assertFits(setup, 32, 20);
    assertFits(setup, 64, 51);
  }

  private void assertFits(Setup setup, int heap, int live) {
    Outcome outcome =
        withDefaults(setup, NearlyFull.class).flags("-Xmx" + heap + "m").arguments(live).run();

    assertThat(outcome.orFail().number("entries")).isEqualTo(live * 1024L);
    // The cache is a local of main, so its samples have died by the exit.
    assertThat(Host.read(host.recording()).turnover())
        .anyMatch(row -> String.join(" ", row.site().stack()).contains(NearlyFull.class.getName()));
  }

  /**
   * With a weak reference, each array would wait for an old collection, and sixteen of them fill
   * the heap.
   */
  @ParameterizedTest
  @ValueSource(strings = {"jvm", "bytecode", "jvm,interval=512k", "bytecode,interval=512k"})
  void largeArraysThatDieYoungSeldomReachTheOldGeneration(String sampler) {
    assumeTrue(Jdk.newest().feature() >= 23, "no JDK here has generational ZGC by default");

    Outcome outcome =
        withDefaults(new Setup(Jdk.newest(), sampler), ShortLivedGiants.class)
            // Left to itself, ZGC starts about eight old collections here even without an agent.
            .flags("-Xmx256m", "-XX:+UseZGC", "-XX:-ZProactive")
            .run();

    assertThat(outcome.orFail().value("running")).isEqualTo("true");
    // If all 1,000 were kept, there would be over 60. ZGC starts some by itself on a busy machine.
    assertThat(outcome.number("oldCollections")).isLessThan(20);
  }

  /** Its samples have no references there, so only searches can show them alive. */
  @ParameterizedTest
  @ValueSource(strings = {"jvm", "bytecode"})
  void aLeakOnGenerationalZgcStillHasItsStackAndSize(String sampler) {
    assumeTrue(Jdk.newest().feature() >= 23, "no JDK here has generational ZGC by default");

    Trial trial =
        Trial.run(
            Catalog.named("UndoChain"),
            Jdk.newest(),
            host.recording(),
            List.of("-XX:+UseZGC"),
            List.of("sampler=" + sampler));

    assertThat(trial.faults()).as("%s", trial).isEmpty();
  }

  private Jvm withDefaults(Setup setup, Class<?> program) {
    return host.plain(setup.jdk(), program).agent("file=" + host.recording(), setup.option());
  }
}
