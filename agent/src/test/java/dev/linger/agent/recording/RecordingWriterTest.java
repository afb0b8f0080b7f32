package dev.linger.agent.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.Turnover;
import dev.linger.events.jfr.EmissionReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingWriterTest {
  private static final Run RUN =
      new Run(
          new Run.Jvm("id", 7, "vm", "gc", 1_700_000_000_000L),
          Run.Trigger.EXIT,
          9_000,
          Run.Timeline.from(1_700_000_000_500L),
          new Run.MemoryLimits(1L << 40, -1, 5, -1),
          new Run.Sampling(Run.Source.BYTECODE, "", 4096, 1, 2, 3, 4),
          new Run.SearchSummary(Run.Search.COMPLETE, 5, 6),
          7,
          List.of("one\ntwo", "\\n"),
          List.of());

  @Provide
  Arbitrary<List<Sample>> samples() {
    Arbitrary<String> names =
        Arbitraries.strings().withChars("ab<>\"'\\\n\t é漢\033$").ofMinLength(1).ofMaxLength(200);
    Arbitrary<Site> sites =
        Combinators.combine(
                names, names.map(name -> "p." + name + ".run:3").list().ofMinSize(1).ofMaxSize(8))
            .as((type, stack) -> new Site(Category.HEAP, type, stack));
    Arbitrary<RootPath> paths =
        Combinators.combine(
                names, names, Arbitraries.of(Step.Role.class), Arbitraries.of(true, false))
            .as((owner, field, role, repeated) -> new Step(owner, field, role, 3, repeated))
            .list()
            .ofMaxSize(5)
            .map(steps -> new RootPath(RootPath.Kind.THREAD, "thread", false, steps));
    return Combinators.combine(
            sites,
            paths.injectNull(0.3),
            names,
            Arbitraries.longs().greaterOrEqual(0),
            Arbitraries.integers().greaterOrEqual(-1),
            Arbitraries.doubles())
        .as(
            (site, path, thread, size, length, share) ->
                new Sample(
                    site,
                    size,
                    -size,
                    share,
                    10,
                    -1,
                    thread,
                    1,
                    0,
                    2,
                    length,
                    true,
                    Sample.Liveness.PROVEN,
                    path,
                    null,
                    0))
        .list()
        .ofMaxSize(300);
  }

  private static RecordingWriter.Contents contents(List<Sample> samples) {
    List<Turnover> turnover =
        samples.stream()
            .limit(2)
            .map(
                sample ->
                    new Turnover(
                        sample.site(),
                        sample.path(),
                        /* proven= */ true,
                        125,
                        List.of(1L, 2L),
                        List.of(),
                        List.of(Long.MAX_VALUE)))
            .toList();
    return new RecordingWriter.Contents(
        new Emission(
            RUN, samples, List.of(), List.of(), List.of(), turnover, List.of(), List.of(),
            List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
            List.of(), List.of()),
        1,
        List.of(),
        64);
  }

  @Property(seed = "1", tries = 40)
  void theJdksReaderGetsBackExactlyWhatWasWritten(@ForAll("samples") List<Sample> samples)
      throws IOException {
    Path file = Files.createTempFile("linger", ".jfr");
    RecordingWriter.write(file, contents(samples));
    List<RecordedEvent> events = RecordingFile.readAllEvents(file);
    Files.delete(file);

    EmissionReader reader = new EmissionReader();
    assertThat(events.stream().flatMap(event -> reader.accept(event).stream()))
        .containsExactly(contents(samples).emission());
    List<RecordedEvent> old =
        events.stream()
            .filter(event -> event.getEventType().getName().equals("jdk.OldObjectSample"))
            .toList();
    assertThat(old.stream().map(event -> event.getLong("objectSize")).toList())
        .isEqualTo(samples.stream().map(Sample::size).toList());
    assertThat(old.stream().map(event -> event.getThread().getJavaName()).toList())
        .isEqualTo(samples.stream().map(Sample::thread).toList());
    assertThat(
            old.stream()
                .map(
                    event ->
                        event.getStackTrace().getFrames().get(0).getMethod().getType().getName()
                            + ".run:3")
                .toList())
        .isEqualTo(samples.stream().map(sample -> sample.site().stack().get(0)).toList());
  }

  @Test
  void aFailedWriteKeepsTheLastFileAndLeavesNothingBehind(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("out.jfr"), "last good");
    Sample broken =
        new Sample(
            new Site(Category.HEAP, "T", List.of("no method")),
            1,
            1,
            1,
            0,
            -1,
            "main",
            1,
            0,
            0,
            -1,
            false,
            Sample.Liveness.PROVEN,
            null,
            null,
            0);

    assertThatThrownBy(() -> RecordingWriter.write(file, contents(List.of(broken))))
        .isInstanceOf(RuntimeException.class);

    assertThat(file).hasContent("last good");
    assertThat(folder.toFile().list()).containsExactly("out.jfr");
  }
}
