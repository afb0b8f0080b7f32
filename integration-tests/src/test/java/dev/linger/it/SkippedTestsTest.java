package dev.linger.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Tier;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SkippedTestsTest {
  private static final Instant WRITTEN = Instant.parse("2020-01-01T12:00:00Z");

  @TempDir Path root;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  @BeforeEach
  void writeAReport() throws IOException {
    Path folder = Files.createDirectories(root.resolve("shop/target/failsafe-reports"));
    Path report =
        Files.writeString(
            folder.resolve("TEST-com.shop.PageIT.xml"),
            """
            <testsuite>
              <testcase classname="com.shop.PageIT" name="loads"/>
              <testcase classname="com.shop.PageIT" name="zooms(Jdk)[1]">
                <skipped>org.opentest4j.TestAbortedException: Assumption failed: needs chromium
                  at com.shop.PageIT.zooms</skipped>
              </testcase>
              <testcase classname="com.shop.PageIT" name="prints">
                <skipped message="Disabled on operating system: Mac OS X"/>
              </testcase>
            </testsuite>
            """);
    Files.setLastModifiedTime(report, FileTime.from(WRITTEN));
  }

  @Test
  void eachSkippedTestIsListedUnderItsReason() throws IOException {
    assertThat(passes(WRITTEN, false)).isTrue();
    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "Skipped: Disabled on operating system: Mac OS X",
            "    PageIT.prints",
            "Skipped: needs chromium",
            "    PageIT.zooms");
  }

  @Test
  void aStrictBuildFailsOnASkippedTest() throws IOException {
    assertThat(passes(WRITTEN, true)).isFalse();
  }

  @Test
  void theReportsOfAnEarlierBuildDoNotCount() throws IOException {
    assertThat(passes(WRITTEN.plusSeconds(1), true)).isTrue();
  }

  private boolean passes(Instant buildStart, boolean strict) throws IOException {
    return SkippedTests.under(root, buildStart)
        .report(Tier.SLOW, strict, new PrintStream(printed, true, UTF_8));
  }
}
