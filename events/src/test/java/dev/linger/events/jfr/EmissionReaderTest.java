package dev.linger.events.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Fallback;
import dev.linger.events.Part;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Step;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessor;
import dev.linger.events.verdict.judge.Verdict;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jdk.jfr.AnnotationElement;
import jdk.jfr.Event;
import jdk.jfr.EventFactory;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * The recordings in {@code format-1} and {@code format-2} were written by the releases with those
 * formats.
 */
class EmissionReaderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"heap", "native", "class-loader", "healthy"})
  void aRecordingInTheFirstFormatOpensWhole(String name) throws IOException {
    Emission emission = read(released(name));

    Map<String, List<?>> parts =
        Map.of(
            "linger.OldObject", emission.objects(),
            "linger.ClassLoader", emission.loaders(),
            "linger.NativeBlock", emission.blocks(),
            "linger.Garbage", emission.garbage(),
            "linger.Turnover", emission.turnover(),
            "linger.Generation", emission.generations(),
            "linger.NativeTotal", emission.nativeTotals(),
            "linger.Distribution", emission.distributions(),
            "linger.Finding", emission.findings());
    List<String> events =
        RecordingFile.readAllEvents(released(name)).stream()
            .map(event -> event.getEventType().getName())
            .toList();
    parts.forEach(
        (event, items) ->
            assertThat(items).as(event).hasSize(Collections.frequency(events, event)));
    assertThat(emission.objects()).isNotEmpty().allMatch(sample -> sample.bias() == 0);
    assertThat(emission.run().sampling().source()).isEqualTo(Run.Source.BYTECODE);
    assertThat(emission.holders()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"heap,HEAP,25800694", "native,ZLIB,40280753", "class-loader,CLASS_LOADER,28174479"})
  void aLeakInTheFirstFormatIsStillThatLeak(String name, Category category, long bytesAsReleased)
      throws IOException {
    assertThat(Assessor.assess(read(released(name))).suspects())
        .singleElement()
        .satisfies(
            leak -> {
              assertThat(leak.site().category()).isEqualTo(category);
              assertThat(leak.liveBytes()).isCloseTo(bytesAsReleased, withinPercentage(2));
            });
  }

  @Test
  void aHealthyRunInTheFirstFormatIsStillHealthy() throws IOException {
    assertThat(Assessor.assess(read(released("healthy"))).verdict()).isEqualTo(Verdict.HEALTHY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"heap", "native", "class-loader", "healthy"})
  void aRecordingInTheSecondFormatOpensWhole(String name) throws Exception {
    Emission emission = read(released(2, name));

    List<String> events =
        RecordingFile.readAllEvents(released(2, name)).stream()
            .map(event -> event.getEventType().getName())
            .toList();
    for (RecordComponent part : Emission.class.getRecordComponents()) {
      if (part.getAccessor().invoke(emission) instanceof List<?> items) {
        assertThat(items)
            .as(part.getName())
            .hasSize(
                Collections.frequency(
                    events, part.getAccessor().getAnnotation(Name.class).value()));
      }
    }
    assertThat(emission.holderHistories())
        .isNotEmpty()
        .allMatch(history -> history.path() == null && history.entries().isEmpty());
    assertThat(Assessor.assess(emission).verdict())
        .isEqualTo(name.equals("healthy") ? Verdict.HEALTHY : Verdict.LEAK);
  }

  @ParameterizedTest
  @CsvSource({
    "heap,cece346c0e2c,25646992",
    "native,1acac9bb6648,40200000",
    "class-loader,063e3dee8222,25729729"
  })
  void aLeakInTheSecondFormatKeepsItsFingerprintAndItsSize(
      String name, String fingerprint, long bytesAsReleased) throws IOException {
    assertThat(Assessor.assess(read(released(2, name))).suspects())
        .singleElement()
        .returns(fingerprint, Suspect::fingerprint)
        .satisfies(
            leak -> assertThat(leak.liveBytes()).isCloseTo(bytesAsReleased, withinPercentage(10)));
  }

  @Test
  void thePartsOfAFindingAreReadAsTheyWereWritten() throws IOException {
    Emission original = read(released(2, "heap"));
    Suspect leak = Assessor.assess(original).suspects().get(0);
    List<Part> parts =
        List.of(new Part("a.B.c", leak.path(), "1", 5, 2), new Part("", null, "2", 3, -1));
    Emission with =
        withComponent(
            original,
            "findings",
            List.of(withComponent(leak, "heldBy", withComponent(leak.heldBy(), "parts", parts))));

    assertThat(rewrite(with, fields -> {}).findings())
        .singleElement()
        .returns(parts, s -> s.heldBy().parts());
  }

  @SuppressWarnings("unchecked") // A record's constructor makes that record.
  private static <R extends Record> R withComponent(R record, String name, Object value) {
    try {
      List<Object> values = new ArrayList<>();
      for (RecordComponent part : record.getClass().getRecordComponents()) {
        values.add(part.getName().equals(name) ? value : part.getAccessor().invoke(record));
      }
      return (R) record.getClass().getConstructors()[0].newInstance(values.toArray());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot copy " + record, e);
    }
  }

  @Test
  void fieldsOfALaterReleaseAreSkipped() throws IOException {
    Emission original = read(released("heap"));

    Emission later = rewrite(original, fields -> fields.put("addedLater", 7L));

    assertThat(later.run()).isEqualTo(original.run());
    assertThat(later.objects()).containsExactlyInAnyOrderElementsOf(original.objects());
  }

  @Test
  void constantsOfALaterReleaseClaimTheLeastAndLoseNoSample() throws IOException {
    Emission original = read(released("heap"));

    Emission later =
        rewrite(
            original,
            fields -> {
              Stream.of("category", "kind", "liveness", "search", "source")
                  .forEach(field -> fields.replace(field, "ADDED_LATER"));
              fields.computeIfPresent(
                  "steps", (field, steps) -> steps.toString().replaceAll("(?m)^\\w+", "LATER"));
            });

    assertThat(later.run().rootSearch().outcome()).isEqualTo(Run.Search.INCOMPLETE);
    assertThat(later.run().sampling().source()).isEqualTo(Run.Source.OTHER);
    assertThat(later.objects())
        .hasSameSizeAs(original.objects())
        .allMatch(sample -> sample.site().category() == Category.OTHER)
        .allMatch(sample -> sample.liveness() == Sample.Liveness.UNPROVEN);
    assertThat(later.objects().stream().map(Sample::path).filter(path -> path != null))
        .isNotEmpty()
        .allMatch(path -> path.kind() == RootPath.Kind.UNSEEN)
        .allMatch(path -> path.steps().stream().allMatch(step -> step.role() == Step.Role.INSIDE));
  }

  @Test
  void onlyNumbersHaveUnitsSinceOtherToolsRefuseAFileWhereTextHasOne() {
    assertThat(EventSchema.all().stream().flatMap(schema -> schema.fields().stream()))
        .filteredOn(field -> !field.units().isEmpty())
        .isNotEmpty()
        .allMatch(field -> field.type().isPrimitive());
  }

  @Test
  void everyEnumOfTheModelHasOneFallback() {
    Stream<Class<?>> enums =
        EventSchema.all().stream()
            .flatMap(schema -> schema.components().stream())
            .<Class<?>>map(RecordComponent::getType)
            .filter(Class::isEnum);

    assertThat(Stream.concat(enums, Stream.of(Step.Role.class)))
        .allSatisfy(
            type ->
                assertThat(type.getFields())
                    .filteredOn(field -> field.isAnnotationPresent(Fallback.class))
                    .hasSize(1));
  }

  /** Writes an emission as a release would that has other fields or values, and reads it again. */
  private Emission rewrite(Emission emission, Consumer<Map<String, Object>> change)
      throws IOException {
    Map<String, EventFactory> factories = new LinkedHashMap<>();
    List<Event> events = new ArrayList<>();
    EmissionWriter.write(
        emission,
        1,
        (component, item) -> ReflectionSupport.invokeMethod(component.getAccessor(), item),
        (schema, values) -> {
          Map<String, Object> fields = new LinkedHashMap<>();
          schema.fields().forEach(field -> fields.put(field.name(), values.get(fields.size())));
          change.accept(fields);
          Event event =
              factories.computeIfAbsent(schema.name(), name -> factory(name, fields)).newEvent();
          int index = 0;
          for (Object value : fields.values()) {
            event.set(index++, value);
          }
          events.add(event);
        });
    Path file = folder.resolve("later.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      events.forEach(Event::commit);
      recording.dump(file);
    } finally {
      factories.values().forEach(EventFactory::unregister);
    }
    return read(file);
  }

  private static EventFactory factory(String name, Map<String, Object> fields) {
    List<ValueDescriptor> descriptors = new ArrayList<>();
    fields.forEach(
        (field, value) ->
            descriptors.add(
                new ValueDescriptor(
                    MethodType.methodType(value.getClass()).unwrap().returnType(), field)));
    return EventFactory.create(List.of(new AnnotationElement(Name.class, name)), descriptors);
  }

  private static Path released(String name) {
    return released(1, name);
  }

  private static Path released(int format, String name) {
    return Path.of(
        URI.create(
            EmissionReaderTest.class
                .getResource("/format-" + format + "/" + name + ".jfr")
                .toString()));
  }

  private static Emission read(Path file) throws IOException {
    EmissionReader reader = new EmissionReader();
    List<Emission> emissions = new ArrayList<>();
    for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
      reader.accept(event).ifPresent(emissions::add);
    }
    assertThat(emissions).hasSize(1);
    return emissions.get(0);
  }
}
