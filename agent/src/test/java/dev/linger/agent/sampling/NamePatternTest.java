package dev.linger.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamePatternTest {
  @ParameterizedTest
  @CsvSource({
    "com.shop.Facade, com.shop.Facade",
    "jdk.proxy2.$Proxy117, jdk.proxy*.$Proxy*",
    "Shop$$Lambda$31/0x00007f3a, Shop$$Lambda$*",
    "Shop$$Enhancer$$fe3a90bc, Shop$$Enhancer$$*",
    "Rule12, Rule*"
  })
  void numbersAndHashesBecomeStars(String name, String pattern) {
    assertThat(NamePattern.of(name)).isEqualTo(pattern);
  }

  @Test
  void randomNamesJoinToWhatTheyShare() {
    String joined = NamePattern.join("Shop$Gen$aXk*Q$Impl", "Shop$Gen$aZZp$Impl");

    assertThat(NamePattern.join(joined, "Shop$Gen$mm$Impl")).isEqualTo("Shop$Gen$*$Impl");
  }
}
