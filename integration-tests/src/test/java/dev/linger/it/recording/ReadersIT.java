package dev.linger.it.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.it.catalog.Catalog;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Setup;
import dev.linger.programs.heap.Sessions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.RunnableFuture;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.ItemFilters;
import org.openjdk.jmc.common.util.IPreferenceValueProvider;
import org.openjdk.jmc.flightrecorder.JfrLoaderToolkit;
import org.openjdk.jmc.flightrecorder.memleak.ReferenceTreeModel;
import org.openjdk.jmc.flightrecorder.memleak.ReferenceTreeObject;
import org.openjdk.jmc.flightrecorder.rules.IResult;
import org.openjdk.jmc.flightrecorder.rules.IRule;
import org.openjdk.jmc.flightrecorder.rules.ResultProvider;
import org.openjdk.jmc.flightrecorder.rules.Severity;
import org.openjdk.jmc.flightrecorder.rules.jdk.memory.IncreasingLiveSetRule;
import org.openjdk.jmc.flightrecorder.rules.util.RulesToolkit;

/** One recording of a leak from each JDK and source, as other people's tools read it. */
@ParameterizedClass
@MethodSource(Setup.BY_TIER)
class ReadersIT {
  private static final String OLD_OBJECT = "jdk.OldObjectSample";
  private static final String PROGRAM = Sessions.class.getName();

  @TempDir static Path folder;
  @Parameter Setup writer;

  @BeforeParameterizedClassInvocation
  static void recordALeak(Setup setup) {
    Catalog.named("Sessions")
        .jvm(setup.jdk())
        .agent("file=" + recordingOf(setup), setup.option())
        .run()
        .orFail();
  }

  @Test
  void missionControlsLiveObjectsTreeLeadsToTheHolder() throws Exception {
    IItemCollection samples = loadInJmc().apply(ItemFilters.type(OLD_OBJECT));
    List<ReferenceTreeObject> buffers =
        ReferenceTreeModel.buildReferenceTree(samples).getLeakObjects().stream()
            .filter(object -> fieldsAbove(object).contains("buffer"))
            .toList();
    assertThat(buffers)
        .hasSizeGreaterThan(30)
        .allSatisfy(
            buffer -> {
              assertThat(buffer.getType().getFullName()).isEqualTo("byte[]");
              assertThat(fieldsAbove(buffer))
                  .containsSubsequence("buffer", "value", "table", "OPEN");
            });
    assertThat(buffers.stream().map(ReferenceTreeObject::getRootObject).distinct())
        .as("the chains share their links")
        .hasSize(1);
  }

  @Test
  void missionControlsLiveSetRuleNamesACandidate() throws Exception {
    IItemCollection events = loadInJmc();
    IRule rule = new IncreasingLiveSetRule();
    assertThat(RulesToolkit.matchesEventAvailabilityMap(events, rule.getRequiredEvents())).isTrue();
    RunnableFuture<IResult> evaluation =
        rule.createEvaluation(
            events, IPreferenceValueProvider.DEFAULT_VALUES, new ResultProvider());
    evaluation.run();
    IResult result = evaluation.get();
    assertThat(result.getSeverity()).as(result.getSummary()).isEqualTo(Severity.WARNING);
    assertThat(result.getResult(IncreasingLiveSetRule.LEAK_CANDIDATE))
        .as(result.getSummary())
        .isNotNull();
  }

  @Test
  void recordingFileGivesEachOldObjectItsStackTimeAndType() throws IOException {
    List<RecordedEvent> events = RecordingFile.readAllEvents(recordingOf(writer));
    assertThat(events.stream().map(event -> event.getEventType().getName()).distinct())
        .contains(
            "linger.Emission", "linger.OldObject", "jdk.GCHeapSummary", "jdk.GarbageCollection")
        .doesNotContain("jdk.InitialEnvironmentVariable", "jdk.InitialSystemProperty");
    List<RecordedEvent> samples =
        events.stream().filter(event -> event.getEventType().getName().equals(OLD_OBJECT)).toList();
    assertThat(samples.size()).isLessThanOrEqualTo(4_096);
    assertThat(samples.stream().map(sample -> sample.getLong("object.address")))
        .doesNotContain(0L)
        .doesNotHaveDuplicates();
    assertThat(samples.stream().filter(sample -> sample.getInt("arrayElements") == 4_000))
        .hasSizeGreaterThan(30)
        .allSatisfy(
            sample -> {
              var method = sample.getStackTrace().getFrames().get(0).getMethod();
              assertThat(method.getType().getName() + "." + method.getName())
                  .isEqualTo(PROGRAM + ".open");
              assertThat(sample.getClass("object.type").getName()).isEqualTo("[B");
              assertThat(sample.getThread().getJavaName()).isEqualTo("main");
              assertThat(sample.getInstant("allocationTime"))
                  .isBetween(sample.getStartTime().minusSeconds(300), sample.getStartTime());
            });
  }

  @Test
  void jfrPrintShowsTheStackAndTheChain() {
    String printed = writer.jdk().run("jfr", "print", recordingOf(writer)).orFail().out();
    for (String text :
        List.of(
            OLD_OBJECT + " {",
            PROGRAM + ".open(",
            "table : java.util.HashMap",
            "linger.OldObject {")) {
      assertThat(printed.contains(text)).as("jfr print shows %s", text).isTrue();
    }
  }

  @Test
  void jfrViewListsTheSite() {
    Jdk reader = writer.jdk().feature() >= 21 ? writer.jdk() : Jdk.newest();
    assumeTrue(reader.feature() >= 21, "needs JDK 21 or later, for jfr view");
    Outcome view =
        reader.run("jfr", "view", "--width", 200, "memory-leaks-by-site", recordingOf(writer));
    assertThat(view.orFail().out()).contains("Sessions.open");
  }

  private static Path recordingOf(Setup setup) {
    return folder.resolve(setup.jdk().feature() + "-" + setup.sampler() + ".jfr");
  }

  private IItemCollection loadInJmc() throws Exception {
    return JfrLoaderToolkit.loadEvents(recordingOf(writer).toFile());
  }

  /** The names of the fields from an object up to its root. */
  private static List<String> fieldsAbove(ReferenceTreeObject object) {
    return Stream.iterate(object, Objects::nonNull, ReferenceTreeObject::getParent)
        .map(ReferenceTreeObject::getField)
        .filter(Objects::nonNull)
        .map(field -> field.getName())
        .toList();
  }
}
