package dev.linger.events.verdict.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Pool;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AccountTest {
  private static Account account(
      long seconds, LongUnaryOperator level, LongUnaryOperator explained) {
    return Account.of(
        new Pool(
            Pool.Kind.MALLOC,
            10_000_000,
            series(seconds, second -> 1000 * second),
            series(seconds, level),
            series(seconds, explained)),
        1000 * seconds);
  }

  private static List<Long> series(long seconds, LongUnaryOperator value) {
    return LongStream.rangeClosed(0, seconds).map(value).boxed().toList();
  }

  @Test
  void steadyGrowthHasItsRateAndItsExplainedPart() {
    Account account = account(1_000, second -> 1_000 * second, second -> 700 * second);

    assertThat(account.growthPerSecond()).isCloseTo(1_000, withinPercentage(0.1));
    assertThat(account.explainedPerSecond()).isCloseTo(700, withinPercentage(0.1));
  }

  @Test
  void neitherAWarmUpNorOneStepIsGrowth() {
    Account account =
        account(
            1_000,
            second -> 500 * Math.min(second, 300) + (second > 800 ? 1 << 20 : 0),
            second -> 0);

    assertThat(account.growthPerSecond()).isZero();
  }

  @Test
  void noMoreIsExplainedThanGrows() {
    assertThat(account(100, second -> 5_000, second -> 10 * second).explainedPerSecond()).isZero();
  }

  @Test
  void aLongRunIsJudgedByItsLastHour() {
    Account account = account(86_400, second -> 10 * Math.max(0, second - 83_000), second -> 0);

    assertThat(account.growthPerSecond()).isCloseTo(10, withinPercentage(1));
  }

  @Test
  void readingsFromAfterTheDumpsMomentDoNotCount() {
    List<Long> levels = series(100, second -> 10 * Math.min(second, 40));
    Pool pool =
        new Pool(Pool.Kind.THREADS, -1, series(100, second -> 1000 * second), levels, levels);

    assertThat(Account.of(pool, 40_000).growthPerSecond()).isCloseTo(10, withinPercentage(0.1));
  }

  @Test
  void oneReadingHasALevelAndNoGrowth() {
    Account account = account(0, second -> 7, second -> 0);

    assertThat(account.level()).isEqualTo(7);
    assertThat(account.growthPerSecond()).isZero();
  }
}
