package dev.linger.analyzer.read;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.jdk.JdkEvents;
import dev.linger.analyzer.model.Instance;
import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.events.jfr.EmissionReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jdk.jfr.consumer.RecordedEvent;

/** The latest state of each JVM in one recording. Linger's samples are preferred to the JDK's. */
final class Recording {
  private static final String NO_SAMPLES =
      "it holds no old-object samples; record with -javaagent:linger-agent.jar, or with"
          + " -XX:StartFlightRecording:settings=profile,path-to-gc-roots=true until after a garbage collection";

  private static final String INCOMPLETE = "Linger's events in it are damaged or incomplete";

  private final EmissionReader reader = new EmissionReader();
  private final Map<String, Emission> latest = new LinkedHashMap<>();
  private final Map<String, JdkEvents> jdk = new LinkedHashMap<>();
  private final Set<String> oddTypes = new TreeSet<>();
  private JdkEvents chunk = new JdkEvents();
  private boolean hasLingerEvents;

  private Recording() {}

  static List<Instance> read(String name, InputStream in, Span span, Consumer<String> warnings)
      throws IOException {
    Recording recording = new Recording();
    Chunks chunks = new Chunks(in);
    int whole = 0;
    try {
      while (chunks.next(recording::accept)) {
        recording.endChunk();
        whole++;
      }
    } catch (Unreadable e) {
      if (whole == 0) {
        throw e;
      }
      if (recording.isEmpty()) {
        throw new Unreadable(e.getMessage() + ", and its whole chunks hold no old-object samples");
      }
      warnings.accept(
          "%s: %s; using its %s"
              .formatted(
                  name, e.getMessage(), whole == 1 ? "one whole chunk" : whole + " whole chunks"));
    }
    if (recording.isEmpty()) {
      throw new Unreadable(recording.hasLingerEvents ? INCOMPLETE : NO_SAMPLES);
    }
    recording.warnOfLosses(name, warnings);
    return recording.instances(name, span);
  }

  private void endChunk() {
    jdk.merge(chunk.jvmId(), chunk, JdkEvents::absorb);
    chunk = new JdkEvents();
  }

  private void accept(RecordedEvent event) {
    String type = event.getEventType().getName();
    hasLingerEvents |= type.startsWith("linger.") && !type.equals("linger.ChunkEnd");
    try {
      chunk.accept(event);
    } catch (RuntimeException e) {
      // The parser has read it, so this is no sign of damage.
      oddTypes.add(type);
    }
    try {
      reader.accept(event).ifPresent(e -> latest.merge(e.run().jvm().id(), e, Recording::later));
    } catch (IllegalArgumentException e) {
      throw new Refusal(String.valueOf(e.getMessage()), e);
    }
  }

  /** Says what was lost, where the report has to make do with the JDK's samples. */
  private void warnOfLosses(String name, Consumer<String> warnings) {
    if (latest.isEmpty() && hasLingerEvents) {
      warnings.accept(name + ": " + INCOMPLETE + "; using the JDK's samples, which have no sizes");
    }
    if (latest.isEmpty() && !oddTypes.isEmpty()) {
      warnings.accept(
          name + ": passed over events that Linger cannot read: " + String.join(", ", oddTypes));
    }
  }

  private static Emission later(Emission one, Emission other) {
    return time(other.run()) >= time(one.run()) ? other : one;
  }

  private static long time(Run run) {
    return run.timeline().epochMillis(run.elapsed());
  }

  private boolean isEmpty() {
    return latest.isEmpty() && jdk.values().stream().noneMatch(JdkEvents::hasSamples);
  }

  private List<Instance> instances(String name, Span span) throws Unreadable {
    if (latest.isEmpty() && !span.equals(Span.WHOLE)) {
      throw new Refusal(
          name + ": --from and --until need Linger's samples, and it has only the JDK's");
    }
    try {
      return latest.isEmpty()
          ? named(
              name,
              jdk.values().stream().filter(JdkEvents::hasSamples).toList(),
              (n, jvm) -> jvm.toInstance(n))
          : named(name, List.copyOf(latest.values()), (n, jvm) -> Instance.of(n, span.of(n, jvm)));
    } catch (IllegalArgumentException | ClassCastException e) {
      throw new Unreadable("Linger cannot read its events (" + e.getMessage() + ")");
    }
  }

  private static <T> List<Instance> named(
      String name, List<T> jvms, BiFunction<String, T, Instance> judge) {
    return IntStream.range(0, jvms.size())
        .mapToObj(i -> judge.apply(jvms.size() == 1 ? name : name + " #" + (i + 1), jvms.get(i)))
        .toList();
  }
}
