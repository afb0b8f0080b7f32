package dev.linger.it.harness;

import java.util.List;
import java.util.stream.Stream;

/** A JDK, and the source of samples that the agent uses on it. */
public record Setup(Jdk jdk, String sampler) {
  /** For {@code @MethodSource}: runs a test with both sources on every JDK. */
  public static final String ALL = "dev.linger.it.harness.Setup#all";

  public static List<Setup> all() {
    return Jdk.all().stream()
        .flatMap(jdk -> Stream.of("jvm", "bytecode").map(sampler -> new Setup(jdk, sampler)))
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
