package dev.linger.events.verdict;

import static dev.linger.events.verdict.Simulation.FOREVER;
import static dev.linger.events.verdict.Simulation.MB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Category;
import dev.linger.events.Part;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.judge.Verdict;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GroupsTest {
  /** Twelve holders in as many classes, each of which gains 1.5 MB in 40 s. */
  private static Assessment twelve(Simulation program) {
    for (int i = 1; i <= 12; i++) {
      program.holder("MAP" + i, i, MB / 16, t -> 1.5 * MB / 40, (t, r) -> FOREVER);
    }
    return program.assess();
  }

  private static Simulation run(long seed) {
    return new Simulation(seed, 40).searchedEvery(2);
  }

  @Test
  void smallHoldersThatOneMethodFillsAreOneLeakWhosePartsAddUp() {
    List<Suspect> suspects = twelve(run(1).oneMethod()).suspects();

    assertThat(suspects).hasSize(1);
    assertThat((double) suspects.get(0).liveBytes()).isCloseTo(18 * MB, withinPercentage(5));
    assertThat(suspects.get(0).heldBy().parts()).hasSize(12);
    assertThat(suspects.get(0).heldBy().parts().stream().mapToLong(Part::liveBytes).sum())
        .isEqualTo(suspects.get(0).liveBytes());
  }

  @Test
  void theirFingerprintDoesNotDependOnWhichIsALittleLarger() {
    assertThat(
            LongStream.range(0, 20)
                .mapToObj(seed -> twelve(run(seed).oneMethod()).suspects().get(0).fingerprint())
                .distinct())
        .hasSize(1);
  }

  @Test
  void smallHoldersWithNothingInCommonAreNeitherOneLeakNorHealthy() {
    assertThat(twelve(run(1)).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void descriptorsAndTheMemoryOfTheSameCodeAreOneLeakThatIsNamedAfterTheDescriptors() {
    Simulation program =
        sockets(300)
            .blocks(
                Category.MALLOC,
                "libtls.so",
                40_000,
                300,
                "libtls.so!?",
                "org.tls.Jni.open",
                "com.shop.Probe.ping:6");

    assertThat(program.assess().suspects())
        .singleElement()
        .returns(Category.DESCRIPTOR, leak -> leak.site().category())
        .returns(300L, s -> s.size().count())
        .returns("libtls.so", s -> s.origin().library());
  }

  @Test
  void aBufferThatOneNativeMethodRefillsHidesNoLeakOfAnother() {
    Simulation program =
        run(1)
            .blocks(Category.MALLOC, "lib", 40_000, 100, database("Batch.put"))
            .refilled(4 << 20, 4, database("Table.write"));

    assertThat(program.assess().suspects())
        .singleElement()
        .returns("org.db.Batch.put", leak -> leak.site().nativeMethod())
        .returns(4_000_000L, Suspect::liveBytes);
  }

  @Test
  void nativeMethodsThatLeakForOneCallerAreOneLeakWithThatCallersFingerprint() {
    Simulation one = run(1).blocks(Category.MALLOC, "lib", 40_000, 100, database("Batch.put"));
    String fingerprint = one.assess().suspects().get(0).fingerprint();

    assertThat(
            one.blocks(Category.MALLOC, "lib", 80_000, 100, database("Batch.open"))
                .assess()
                .suspects())
        .singleElement()
        .returns(fingerprint, Suspect::fingerprint)
        .returns(12_000_000L, Suspect::liveBytes)
        .returns(List.of(), s -> s.heldBy().parts());
  }

  private static String[] database(String method) {
    return new String[] {"libdb.so!?", "org.db." + method, "com.shop.Import.run:7"};
  }

  @Test
  void twoLeaksThatSpeedUpTogetherAreStillTwo() {
    Simulation program =
        run(1)
            .holder("IMAGES", MB / 16, t -> t < 20 ? MB / 4 : MB, (t, r) -> FOREVER)
            .holder("QUERIES", MB / 16, t -> t < 20 ? MB / 8 : MB / 2, (t, r) -> FOREVER);

    assertThat(program.assess().suspects()).hasSize(2);
  }

  private static Simulation beginningAfterThreeMinutes(Simulation program) {
    return program
        .holder("MAPS1", MB / 16, t -> t < 180 ? 0 : MB / 16, (t, r) -> FOREVER)
        .holder("METRICS2", MB / 16, t -> t < 180 ? 0 : MB / 20, (t, r) -> FOREVER);
  }

  @Test
  void holdersThatBeganTogetherInABusyServiceStayOneLeakAsTheRunGoesOn() {
    for (int seconds : List.of(400, 1_000)) {
      assertThat(
              beginningAfterThreeMinutes(new Simulation(1, seconds).searchedEvery(20))
                  .assess()
                  .suspects())
          .hasSize(1);
    }
  }

  @Test
  void holdersThatBeganWithTheLoadAreTwoLeaks() {
    Simulation program = new Simulation(1, 400).searchedEvery(20).load(t -> t < 180 ? 0.01 : 1);

    assertThat(beginningAfterThreeMinutes(program).assess().suspects()).hasSize(2);
  }

  @Test
  void unevenGrowthBesideASmallSteadyOneDoesNotMakeItHealthy() {
    Simulation program =
        new Simulation(1, 600)
            .searchedEvery(20)
            .oneMethod()
            .holder("QUEUES1", MB / 64, t -> t < 360 ? 0 : MB / 400, (t, r) -> FOREVER)
            .holder(
                "TASKS2",
                MB / 64,
                t -> t < 360 ? 0 : t > 440 && t < 540 ? MB / 90 : MB / 2_000,
                (t, r) -> FOREVER);

    assertThat(program.assess().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void aFullCacheThatIsReachedAnotherWayHasNotGrown() {
    Simulation program =
        new Simulation(1, 600)
            .searchedEvery(30)
            .holder("SEGMENTS1", MB / 4, t -> MB, (t, r) -> 120)
            .reachedThrough("METRICS2");

    assertThat(program.assess().verdict()).isEqualTo(Verdict.HEALTHY);
  }

  @Test
  void otherCodesMemoryIsAnotherLeak() {
    assertThat(sockets(300).holder("CART", MB / 4, t -> MB, (t, r) -> FOREVER).assess().suspects())
        .hasSize(2);
  }

  @Test
  void descriptorsAreJudgedByTheirNumberAndNotByTheirBytes() {
    assertThat(sockets(300).assess().verdict()).isEqualTo(Verdict.LEAK);
    assertThat(sockets(10).assess().verdict()).isEqualTo(Verdict.HEALTHY);
  }

  private static Simulation sockets(int count) {
    return run(1)
        .blocks(
            Category.DESCRIPTOR,
            "socket",
            256,
            count,
            "libnio.so!socket0",
            "sun.nio.ch.Net.socket0",
            "com.shop.Probe.ping:5");
  }
}
