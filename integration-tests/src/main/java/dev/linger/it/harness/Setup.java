package dev.linger.it.harness;

import java.util.List;
import java.util.stream.Stream;

/** A JDK, and the source of samples that the agent uses on it. */
public record Setup(Jdk jdk, String sampler) {
  /**
   * For {@code @MethodSource}: runs a test with the JVM's sampler on the newest JDK. The CI tier
   * adds bytecode hooks on the oldest, and the slow tier runs both sources on every JDK.
   */
  public static final String BY_TIER = "dev.linger.it.harness.Setup#byTier";

  public static List<Setup> byTier() {
    Setup usual = new Setup(Jdk.newest(), "jvm");
    return switch (Tier.current()) {
      case DEFAULT -> List.of(usual);
      case CI -> List.of(usual, new Setup(Jdk.all().get(0), "bytecode"));
      case SLOW ->
          Jdk.all().stream()
              .flatMap(jdk -> Stream.of(new Setup(jdk, "jvm"), new Setup(jdk, "bytecode")))
              .toList();
    };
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
