package dev.linger.agent.source.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IntervalControlTest {
  private static final long TICK_MILLIS = 100;
  private static final double GIGABYTE = 1e9;

  private final IntervalControl control = new IntervalControl(0);
  private long now;
  private double cpuNanos;
  private int interval = IntervalControl.FINEST;
  private double nanosPerSample = 5_000;

  @Test
  void aBusyApplicationPaysAboutOnePercent() {
    run(15, 2, GIGABYTE);

    assertThat(run(10, 2, GIGABYTE) / 2).isBetween(0.008, 0.0105);
  }

  @Test
  void dearerSamplesAreTakenMoreRarely() {
    run(15, 1, GIGABYTE);
    int shallow = interval;
    nanosPerSample *= 8;
    run(1, 1, GIGABYTE);

    assertThat((double) interval / shallow).isBetween(7.5, 8.5);
  }

  @Test
  void aBurstAfterAnIdleMinuteCostsNoMoreThanOneBeforeIt() {
    run(15, 1, GIGABYTE);
    run(60, 0.002, 0);

    assertThat(run(0.2, 1, GIGABYTE)).isLessThan(0.011);
  }

  @Test
  void aFirstBurstIsWithinTheBudgetAfterTwoTicks() {
    run(15, 0.01, 1e6);
    run(0.2, 1, GIGABYTE);

    assertThat(run(0.1, 1, GIGABYTE)).isLessThan(0.011);
  }

  @Test
  void aLightLoadAfterAHeavyStartIsSampledFinelyAgain() {
    run(15, 2, GIGABYTE);
    run(120, 0.05, 5e6);

    assertThat(interval).isEqualTo(IntervalControl.FINEST);
  }

  @Test
  void aCoarseStretchOfTheRunStaysInItsResolution() {
    run(60, 1, GIGABYTE);
    int coarse = interval;
    run(60, 1, 1e6);

    assertThat(interval).isEqualTo(IntervalControl.FINEST);
    assertThat(control.resolution()).isBetween(0.4 * coarse, 0.6 * coarse);
  }

  @Test
  void anAddedShareMakesSamplesDenserOnlyWhileItLasts() {
    control.addShare(0.025);
    run(6, 0.2, 1e8);
    int early = interval;
    control.addShare(0);
    run(20, 0.2, 1e8);

    assertThat(early).isLessThan(interval / 4);
  }

  /** Runs an application that uses some cores, and gives the cores that sampling takes. */
  private double run(double seconds, double cores, double bytesPerSecond) {
    double total = 0;
    for (int tick = 0; tick < Math.round(seconds * 1000 / TICK_MILLIS); tick++) {
      double cost = bytesPerSecond * TICK_MILLIS / 1000 / interval * nanosPerSample;
      total += cost;
      now += TICK_MILLIS;
      cpuNanos += cores * TICK_MILLIS * 1e6;
      control.spent(cost, interval);
      interval = control.update(now, (long) cpuNanos);
    }
    return total / seconds / 1e9;
  }
}
