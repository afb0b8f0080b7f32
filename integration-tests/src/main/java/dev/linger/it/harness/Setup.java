package dev.linger.it.harness;

import java.util.List;
import java.util.stream.Stream;

/** A JDK, and the source of samples that the agent uses on it. */
public record Setup(Jdk jdk, String sampler) {
  /**
   * For {@code @MethodSource}: runs a test with the default source on every JDK, and with bytecode
   * hooks on the oldest. The {@code slow} profile runs both on every JDK.
   */
  public static final String ALL = "dev.linger.it.harness.Setup#all";

  public static List<Setup> all() {
    boolean everyPair = Boolean.getBoolean("linger.slow");
    Jdk oldest = Jdk.all().get(0);
    return Jdk.all().stream()
        .flatMap(jdk -> Stream.of("jvm", "bytecode").map(sampler -> new Setup(jdk, sampler)))
        .filter(setup -> everyPair || setup.sampler.equals("jvm") || setup.jdk.equals(oldest))
        .toList();
  }

  /** The agent's option that chooses the source. */
  public String option() {
    return "sampler=" + sampler;
  }

  @Override
  public String toString() {
    return jdk + ", " + option();
  }
}
