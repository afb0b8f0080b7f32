package dev.linger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  @Test
  void noOptionIsRequired() {
    Options options = Options.parse(null);

    assertThat(options.file()).isEqualTo("linger-%p.jfr");
    assertThat(options.samples()).isEqualTo(4096);
    assertThat(options.interval()).isEmpty();
    assertThat(options.cutoff()).isEqualTo(Duration.ofSeconds(10));
    assertThat(options.dumpEvery()).isEqualTo(Duration.ofMinutes(10));
    assertThat(options.nativeLevel()).isEqualTo(Options.NativeLevel.DETAIL);
  }

  @Test
  void warmUpIsGuessedUnlessItsLengthIsGiven() {
    assertThat(Options.parse("").warmup()).isEmpty();
    assertThat(Options.parse("warmup=Auto").warmup()).isEmpty();
    assertThat(Options.parse("warmup=20m").warmup()).hasValue(Duration.ofMinutes(20));
    assertThat(Options.parse("warmup=0").warmup()).hasValue(Duration.ZERO);
  }

  @Property(seed = "1", tries = 300)
  void aSizeIsTheSameHoweverItIsTyped(
      @ForAll @IntRange(min = 1, max = 1 << 20) int kilobytes,
      @ForAll("spellings") String spelling) {
    assertThat(Options.parse(spelling.formatted(kilobytes)).interval()).hasValue(kilobytes * 1024L);
  }

  @Provide
  Arbitrary<String> spellings() {
    return Arbitraries.of(
        "interval=%dk",
        "INTERVAL=%dKB", " Interval = %d KiB ,", ",interval=\"%dkb\",,log=off", "'interval=%dK'");
  }

  @Property(seed = "2", tries = 500)
  void anyTextIsParsedAndRoundTripsOrIsRefusedInOneLine(@ForAll("texts") String text) {
    Options options;
    try {
      options = Options.parse(text);
    } catch (IllegalArgumentException e) {
      assertThat(e.getMessage()).matches("(unknown option|bad value) '[^\\n\\r]*");
      return;
    }
    assertThat(Options.parse(options.toString())).usingRecursiveComparison().isEqualTo(options);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "file=",
            "samples=",
            "cutoff=",
            "gc=",
            "exclude=",
            "depth=",
            ",",
            "=",
            "1",
            "0",
            "s",
            "k",
            "true",
            " ",
            "\n",
            "-",
            "a.b",
            ":",
            "99999999999")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sample=1|samples, interval",
        "gc=maybe|true, false, auto",
        "cutoff=10|such as 10s",
        "depth=0|from 1 to 1024",
        "start|true, false",
        "file=|file name"
      })
  void aRefusalNamesTheKeyAndTheChoices(String text, String choices) {
    assertThatThrownBy(() -> Options.parse(text))
        .hasMessageContaining(text.split("=", -1)[0])
        .hasMessageContaining(choices);
  }

  @Test
  void aFileNameKeepsItsCaseSpacesAndCommas() {
    assertThat(Options.parse("FILE=My Dumps/a, b.JFR,depth=3").file())
        .isEqualTo("My Dumps/a, b.JFR");
  }

  @ParameterizedTest
  @ValueSource(strings = {" a.jfr", "a.jfr ", "a,", "'a'", "\"a\""})
  void aQuotedValueIsTheSameAfterTheOptionsArePassedOnAsText(String name) {
    Options options = Options.parse("file='" + name + "',depth=3");

    assertThat(Options.parse(options.toString()).file()).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(chars = {'\n', 0x85, 0x2028, 0x2029})
  void noKindOfLineBreakGetsIntoARefusal(char lineBreak) {
    assertThatThrownBy(() -> Options.parse("log=a" + lineBreak + "b"))
        .hasMessageStartingWith("bad value 'a?b' for log");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLongRunOfSeparatorsDoesNotHangTheParser() {
    assertThat(Options.parse("exclude=a" + ":".repeat(1_000_000) + "b").exclude())
        .containsExactly("a", "b");
  }

  @Test
  void laterOptionsReplaceOnlyWhatTheyGive() {
    Options options =
        Options.parse("depth=8,samples=10,exclude=com/shop/*:org.h2")
            .with(Options.parse("samples=20"));

    assertThat(List.of(options.depth(), options.samples())).containsExactly(8, 20);
    assertThat(options.exclude()).containsExactly("com.shop.", "org.h2");
  }

  @ParameterizedTest
  @ValueSource(strings = {";", " ", "; ", "&", ":"})
  void anotherSeparatorIsRefusedWithTheRightSpelling(String separator) {
    assertThatThrownBy(
            () -> Options.parse(String.join(separator, "file=x.jfr", "dump-every=5m", "gc=true")))
        .hasMessageEndingWith("separated by commas, so write file=x.jfr,dump-every=5m,gc=true");
  }

  @Test
  void aFileNameMayStillHaveSpacesAndEqualsSigns() {
    assertThat(Options.parse("file=my runs/a;pod=7.jfr").file()).isEqualTo("my runs/a;pod=7.jfr");
  }

  @Test
  void aFileThatEndsInASlashIsAFolder() {
    assertThat(Options.parse("file=dumps/").file()).isEqualTo("dumps/linger-%p.jfr");
  }
}
