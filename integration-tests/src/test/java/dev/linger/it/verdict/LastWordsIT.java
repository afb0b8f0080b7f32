package dev.linger.it.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import dev.linger.programs.heap.ClearedAtExit;
import dev.linger.programs.heap.MainLocal;
import dev.linger.programs.heap.Sessions;
import dev.linger.programs.offheap.DirectBuffers;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** However a leaking program ends, it leaves a recording that names the leak and its holder. */
@ParameterizedClass
@MethodSource(Jdk.BY_TIER)
class LastWordsIT {
  private static final String UNTIL_IT_DIES = "600";

  @Parameter Jdk jdk;
  @TempDir Path folder;

  @Tag("ci")
  @Test
  void aJvmThatExitsOnOutOfMemoryHasAlreadyWrittenTheLeakDown() {
    Outcome outcome =
        leaking(Sessions.class)
            .flags("-XX:+ExitOnOutOfMemoryError", "-Dspeed=3")
            .arguments(UNTIL_IT_DIES)
            .run();
    assertThat(outcome.out() + outcome.err())
        .contains("Terminating due to java.lang.OutOfMemoryError");
    assertNames(recording(), "Sessions.open", "Sessions.OPEN");
  }

  @Tag("ci")
  @Test
  void aLocalOfMainIsNamedAfterOutOfMemoryErrorHasReleasedIt() {
    Outcome outcome = leaking(MainLocal.class).flags("-Dspeed=3").arguments(UNTIL_IT_DIES).run();
    assertThat(outcome.err()).contains("OutOfMemoryError");
    assertNames(recording(), "MainLocal.simulate", "MainLocal.main");
  }

  @Test
  void thatLeakIsFoundEvenIfNoSearchSawIt() {
    Outcome outcome =
        Jvm.of(jdk, MainLocal.class)
            .agent("cutoff=0,file=" + recording())
            .flags("-Xmx128m", "-Dspeed=3")
            .arguments("leak", UNTIL_IT_DIES)
            .in(folder)
            .run();
    assertThat(outcome.err()).contains("OutOfMemoryError");
    Report report = Report.of(recording());
    assertThat(report.suspects())
        .as("%s", report)
        .singleElement()
        .matches(suspect -> suspect.madeAt("MainLocal.simulate"));
  }

  @Tag("ci")
  @Test
  void aLocalOfMainIsNamedAfterMainHasReturned() {
    leaking(MainLocal.class).run().orFail();
    assertNames(recording(), "MainLocal.simulate", "MainLocal.main");
  }

  @Test
  void aLeakThatAShutdownHookClearsIsStillNamedAndWasLoggedOnce() {
    Outcome outcome = leaking(ClearedAtExit.class).run().orFail();
    assertNames(recording(), "ClearedAtExit.connect", "ClearedAtExit.CHANNELS");
    assertThat(outcome.err().lines()).singleElement().asString().startsWith("[linger] leak of");
  }

  @Tag("ci")
  @Test
  void nearingTheLimitOfDirectMemoryLeavesARecordingUnderItsOwnName() {
    Outcome outcome =
        leaking(DirectBuffers.class)
            .flags("-XX:MaxDirectMemorySize=32m")
            .arguments(UNTIL_IT_DIES)
            .run();
    assertThat(outcome.err()).contains("OutOfMemoryError", "direct buffer memory");
    assertNames(
        folder.resolve("leak-pressure.jfr"), "DirectBuffers.newBuffer", "DirectBuffers.SPARE");
  }

  private Jvm leaking(Class<?> program) {
    return Jvm.of(jdk, program)
        .agent("file=" + recording())
        .flags("-Xmx128m")
        .arguments("leak")
        .in(folder);
  }

  private Path recording() {
    return folder.resolve("leak.jfr");
  }

  private static void assertNames(Path recording, String site, String holder) {
    Report report = Report.of(recording);
    assertThat(report.suspects())
        .as("%s", report)
        .singleElement()
        .matches(suspect -> suspect.madeAt(site), "made at " + site)
        .matches(suspect -> suspect.heldBy(holder), "held by " + holder);
  }
}
