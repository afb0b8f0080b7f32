package dev.linger.analyzer.jdk;

import dev.linger.analyzer.model.Instance;
import dev.linger.events.Emission;
import dev.linger.events.Explanation;
import dev.linger.events.Generation;
import dev.linger.events.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import jdk.jfr.consumer.RecordedEvent;

/** What one JVM's own events say about its old objects and its heap, in bounded memory. */
public final class JdkEvents {
  private static final int MOST_SAMPLES = 100_000;
  private static final long UNKNOWN = Emission.UNKNOWN;
  private static final Set<String> YOUNG_COLLECTORS =
      Set.of("G1New", "ParallelScavenge", "DefNew", "ZGC Minor");

  private final List<RecordedEvent> samples = new ArrayList<>();
  private final Levels heap = new Levels();
  private final Levels metaspace = new Levels();
  private final Set<String> collectors = new TreeSet<>();
  private Instant emittedAt = Instant.EPOCH;
  private long oldCollectionAt = UNKNOWN;
  private long pid = UNKNOWN;
  private long jvmStartedAt = UNKNOWN;
  private long maxHeap = UNKNOWN;
  private String jvm = "an unknown JVM";

  /** Takes any event. A field that the recording's JDK does not have counts as unknown. */
  public void accept(RecordedEvent event) {
    switch (event.getEventType().getName()) {
      case "jdk.OldObjectSample" -> sample(event);
      case "jdk.GCHeapSummary" -> afterCollection(event, heap, Fields.number(event, "heapUsed"));
      case "jdk.MetaspaceSummary" ->
          afterCollection(event, metaspace, Fields.number(event, "metaspace.used"));
      case "jdk.GarbageCollection" -> {
        String collector = Fields.text(event, "name");
        collectors.add(collector);
        if (!YOUNG_COLLECTORS.contains(collector)) {
          oldCollectionAt = Math.max(oldCollectionAt, event.getStartTime().toEpochMilli());
        }
      }
      case "jdk.GCHeapConfiguration" -> maxHeap = Fields.number(event, "maxSize");
      case "jdk.JVMInformation" -> {
        pid = Fields.number(event, "pid");
        jvmStartedAt = Fields.number(event, "jvmStartTime");
        jvm = Fields.text(event, "jvmVersion").split(" for ", 2)[0];
      }
      default -> {}
    }
  }

  /** Each dump writes the whole queue again, under one timestamp. Only the last one counts. */
  private void sample(RecordedEvent event) {
    if (event.getStartTime().isAfter(emittedAt)) {
      emittedAt = event.getStartTime();
      samples.clear();
    }
    if (event.getStartTime().equals(emittedAt) && samples.size() < MOST_SAMPLES) {
      samples.add(event);
    }
  }

  private static void afterCollection(RecordedEvent event, Levels series, long bytes) {
    if (bytes >= 0 && Fields.text(event, "when").equals("After GC")) {
      series.add(event.getStartTime().toEpochMilli(), bytes);
    }
  }

  /** Adds another chunk of the same JVM. */
  public JdkEvents absorb(JdkEvents other) {
    if (!other.emittedAt.equals(emittedAt)) {
      other.samples.forEach(this::sample);
    }
    other.heap.points().forEach(heap::add);
    other.metaspace.points().forEach(metaspace::add);
    collectors.addAll(other.collectors);
    oldCollectionAt = Math.max(oldCollectionAt, other.oldCollectionAt);
    maxHeap = Math.max(maxHeap, other.maxHeap);
    return this;
  }

  /** Tells JVMs apart. Empty if the events do not say which they are from. */
  public String jvmId() {
    return jvmStartedAt == UNKNOWN ? "" : pid + "@" + jvmStartedAt;
  }

  public boolean hasSamples() {
    return !samples.isEmpty();
  }

  /** Judges the latest samples, of which there is at least one. */
  public Instance toInstance(String name) {
    List<Survivor> survivors = samples.stream().map(Survivor::of).toList();
    if (heap.points().isEmpty()) {
      survivors.stream()
          .filter(s -> s.heapUsed() > 0)
          .forEach(s -> heap.add(s.bornAt(), s.heapUsed()));
    }
    long end = emittedAt.toEpochMilli();
    heap.points().tailMap(end, false).clear();
    metaspace.points().tailMap(end, false).clear();
    long firstCollection = heap.points().isEmpty() ? end : heap.points().firstKey();
    long start = survivors.stream().mapToLong(Survivor::bornAt).reduce(firstCollection, Math::min);
    JdkVerdict verdict = new JdkVerdict(survivors, heap, metaspace, start, end, oldCollectionAt);
    Run run =
        new Run(
            new Run.Jvm(
                jvmId().isEmpty() ? name : jvmId(),
                pid,
                jvm,
                String.join(", ", collectors),
                jvmStartedAt),
            Run.Trigger.REQUEST,
            end - start,
            Run.Timeline.from(start),
            new Run.MemoryLimits(maxHeap, UNKNOWN, UNKNOWN, UNKNOWN),
            new Run.Sampling(Run.Source.BYTECODE, "", -1, UNKNOWN, UNKNOWN, UNKNOWN, -1),
            new Run.SearchSummary(
                verdict.hasPaths() ? Run.Search.COMPLETE : Run.Search.OFF, UNKNOWN, UNKNOWN),
            UNKNOWN,
            verdict.blindSpots(),
            List.of());
    return new Instance(
        name,
        Instance.Sampler.JDK,
        run,
        verdict.assess(),
        verdict.sites(),
        generations(start),
        List.of(),
        List.of(),
        List.of(),
        verdict.ages(),
        List.of(),
        Optional.empty(),
        List.of(),
        List.of(),
        Explanation.NONE,
        Map.of());
  }

  private List<Generation> generations(long start) {
    List<Generation> generations = new ArrayList<>();
    heap.points()
        .forEach(
            (time, bytes) -> {
              Map.Entry<Long, Long> classes = metaspace.points().ceilingEntry(time);
              generations.add(
                  new Generation(
                      time - start,
                      UNKNOWN,
                      UNKNOWN,
                      bytes,
                      UNKNOWN,
                      classes == null ? UNKNOWN : classes.getValue(),
                      UNKNOWN,
                      UNKNOWN,
                      UNKNOWN,
                      UNKNOWN,
                      UNKNOWN,
                      UNKNOWN));
            });
    return generations;
  }
}
