package dev.linger.analyzer;

import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Branch;
import dev.linger.events.Breakdown;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Explanation;
import dev.linger.events.Generation;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.NativeTotal;
import dev.linger.events.Retention;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.State;
import dev.linger.events.Step;
import dev.linger.events.ThreadSet;
import dev.linger.events.jfr.LiveEvents;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import org.junit.platform.commons.support.ReflectionSupport;

/** A made-up JVM, which can be written as a real JFR file. */
public final class Recorded {
  public static final int SAMPLE_WEIGHT = 100_000;
  public static final long STARTED = Instant.parse("2026-01-05T09:41:00Z").toEpochMilli();
  public static final Site SESSIONS =
      new Site(
          Category.HEAP,
          "byte[]",
          List.of(
              "java.util.Arrays.copyOf:3537",
              "java.io.ByteArrayOutputStream.toByteArray:185",
              "com.shop.Sessions.open:41",
              "com.shop.Main.main:12"));
  public static final Site CATALOG =
      new Site(Category.HEAP, "com.shop.Product", List.of("com.shop.Catalog.load:7"));

  /** Markup, quotes, a semicolon, a newline, terminal escapes and a template's braces. */
  public static final String HOSTILE =
      "</script><img src=x onerror=\"document.title='owned'\">;\n\033[2J\233{{x}}%s";

  private static final LiveEvents EVENTS = new LiveEvents();
  private static final AtomicLong IDS = new AtomicLong();

  private final String id;
  private final long elapsed;
  private final List<Sample> objects = new ArrayList<>();
  private final List<Sample> garbage = new ArrayList<>();

  private final List<Sample> blocks = new ArrayList<>();
  private final List<Holder> holders = new ArrayList<>();
  private final List<Retention> retentions = new ArrayList<>();
  private Explanation explanation = Explanation.NONE;
  private List<String> packages = List.of();
  private List<Long> resumptions = List.of();

  public Recorded(String id, long elapsed) {
    this.id = id;
    this.elapsed = elapsed;
  }

  /** 20 MB of start-up data, and nothing else. */
  public static Recorded healthy(String id) {
    return new Recorded(id, 60_000).settled(CATALOG, "com.shop.Catalog.ALL", 200);
  }

  /** The same with a leak of 40 MB. */
  public static Recorded leaking(String id) {
    return healthy(id).growing(SESSIONS, "com.shop.Sessions.OPEN", 400);
  }

  /** A leak whose type, method, holder and thread all have hostile names. */
  public static Recorded hostile() {
    Site site = new Site(Category.HEAP, "T" + HOSTILE, List.of("a.B.m" + HOSTILE + ":3"));
    return new Recorded("thread" + HOSTILE, 60_000)
        .growing(site, "a.B" + HOSTILE.replace('.', '_') + ".F", 400)
        .holding(
            "a.B" + HOSTILE.replace('.', '_') + ".F",
            40_000_000,
            Holder.Accuracy.COUNTED,
            "T" + HOSTILE)
        .explained(
            List.of(new Branch(1, HOSTILE, 39_000_000, 4_100, 4_100, 30_000_000, HOSTILE, 4_100)),
            List.of(new State(HOSTILE, HOSTILE, HOSTILE, 4_000, 4_100)),
            HOSTILE)
        .packages("a");
  }

  public static Report report(Recorded... jvms) {
    return Report.of(
        Stream.of(jvms).map(jvm -> Instance.of(jvm.id, jvm.emission())).toList(), List.of());
  }

  public Recorded growing(Site site, String holder, int samples) {
    return growing(site, holder, samples, 0);
  }

  public Recorded growing(Site site, String holder, int samples, long since) {
    for (int i = 0; i < samples; i++) {
      objects.add(sample(site, since + (elapsed - since) * i / samples, -1, heldBy(holder)));
    }
    garbage.add(sample(site, 10, 2_010, null));
    return this;
  }

  public Recorded settled(Site site, String holder, int samples) {
    for (int i = 0; i < samples; i++) {
      objects.add(sample(site, 0, -1, heldBy(holder)));
    }
    return this;
  }

  /** Native blocks that are never freed, each of which is a sample. */
  public Recorded growingNatively(Site site, long size, int count) {
    for (int i = 0; i < count; i++) {
      blocks.add(
          new Sample(
              site,
              size,
              size,
              1,
              elapsed * i / count,
              -1,
              id,
              1,
              0,
              3,
              -1,
              false,
              Sample.Liveness.PROVEN,
              null,
              null,
              0));
    }
    return this;
  }

  /** What the search counted under a static field: 4,100 entries of one type. */
  public Recorded holding(String field, long bytes, Holder.Accuracy accuracy, String type) {
    RootPath path =
        new RootPath(RootPath.Kind.STATIC, "", false, heldBy(field).steps().subList(0, 1));
    holders.add(
        new Holder(
            field,
            path,
            bytes,
            8_200,
            4_100,
            accuracy,
            List.of(type),
            List.of(bytes),
            List.of(8_200L)));
    return this;
  }

  /** What is below the first holder, and the name of a thread that uses it, if any. */
  public Recorded explained(List<Branch> below, List<State> states, String thread) {
    Holder holder = holders.get(0);
    List<Branch> tree = new ArrayList<>(below);
    tree.add(
        0,
        new Branch(
            0,
            holder.name(),
            holder.liveBytes(),
            8_200,
            1,
            holder.liveBytes(),
            holder.types().get(0),
            4_100));
    ThreadSet user =
        new ThreadSet(
            holder.name(),
            ThreadSet.Relation.USER,
            thread,
            false,
            1,
            true,
            List.of(
                "jdk.internal.misc.Unsafe.park",
                "java.util.concurrent.CountDownLatch.await:230",
                "com.shop.Tenant.forward:28"));
    explanation =
        new Explanation(
            List.of(
                new Breakdown(
                    holder.name(),
                    holder.path(),
                    heldBy(holder.name()),
                    "",
                    tree,
                    states,
                    List.of())),
            thread.isEmpty() ? List.of() : List.of(user),
            List.of(),
            List.of(),
            List.of());
    return this;
  }

  /** Samples of the nodes that a holder's map makes while some code adds to it. */
  public Recorded addedBy(String frame, String holder, int samples) {
    Site site =
        new Site(
            Category.HEAP,
            "java.util.HashMap$Node",
            List.of("java.util.HashMap.newNode:1901", "java.util.HashMap.put:610", frame));
    RootPath node =
        new RootPath(RootPath.Kind.STATIC, "", false, heldBy(holder).steps().subList(0, 3));
    for (int i = 1; i <= samples; i++) {
      objects.add(sample(site, elapsed * i / (samples + 1), -1, node));
    }
    return this;
  }

  public Recorded alsoHeld(String holder, String other, long retained) {
    retentions.add(new Retention(holder, List.of(heldBy(other)), retained));
    return this;
  }

  public Recorded packages(String... own) {
    packages = List.of(own);
    return this;
  }

  public Recorded suspended(long after, Duration length) {
    resumptions = List.of(after, STARTED + after + length.toMillis());
    return this;
  }

  private static RootPath heldBy(String field) {
    int dot = field.lastIndexOf('.');
    return new RootPath(
        RootPath.Kind.STATIC,
        "",
        false,
        List.of(
            new Step(field.substring(0, dot), field.substring(dot + 1), Step.Role.STATIC, 1, false),
            new Step("java.util.HashMap", "table", Step.Role.INSIDE, 900, false),
            new Step("java.util.HashMap$Node[]", "", Step.Role.ELEMENT, 900, false),
            new Step("java.util.HashMap$Node", "value", Step.Role.INSIDE, 9000, false)));
  }

  private Sample sample(Site site, long bornAt, long goneAt, RootPath path) {
    Sample.Liveness liveness = goneAt < 0 ? Sample.Liveness.PROVEN : Sample.Liveness.DEAD;
    return new Sample(
        site,
        1000,
        SAMPLE_WEIGHT,
        1,
        bornAt,
        goneAt,
        id,
        1,
        0,
        3,
        -1,
        false,
        liveness,
        path,
        null,
        0);
  }

  public Emission emission() {
    Run run =
        new Run(
            new Run.Jvm(id, 4711, "Test VM 17", "G1", STARTED),
            Run.Trigger.REQUEST,
            elapsed,
            new Run.Timeline(STARTED, resumptions, Emission.UNKNOWN),
            new Run.MemoryLimits(256 << 20, -1, -1, -1),
            new Run.Sampling(
                Run.Source.BYTECODE, "the JVM's sampler is taken", 4096, SAMPLE_WEIGHT, 900, 1, 0),
            new Run.SearchSummary(Run.Search.COMPLETE, 120, 50_000),
            300,
            List.of("A blind spot."),
            packages);
    List<Generation> generations = IntStream.rangeClosed(1, 20).mapToObj(this::generation).toList();
    List<NativeTotal> totals = List.of(new NativeTotal(Category.DIRECT_BUFFER, 2, 8192, 8192, -1));
    long found = holders.stream().mapToLong(Holder::liveBytes).sum();
    long estimated =
        holders.stream()
            .filter(h -> h.accuracy() == Holder.Accuracy.ESTIMATED)
            .mapToLong(Holder::liveBytes)
            .sum();
    // A tenth of the heap is in holders too small to list, and the search missed a further fifth.
    HeapTotal total =
        new HeapTotal(
            elapsed, found * 10 / 9, 50_000, estimated, found * 25 / 18, true, true, false, false);
    return new Emission(
        run,
        objects,
        List.of(),
        blocks,
        garbage,
        List.of(),
        generations,
        totals,
        List.of(),
        List.of(),
        holders,
        List.of(),
        holders.isEmpty() ? List.of() : List.of(total),
        List.of(),
        retentions,
        List.of(),
        List.of(),
        List.of(explanation));
  }

  private Generation generation(int index) {
    long time = elapsed * index / 20;
    long heap = objects.stream().filter(s -> s.bornAt() <= time).count() * SAMPLE_WEIGHT;
    return new Generation(time, index, index, heap, heap, 9 << 20, 900, 8192, -1, -1, -1, -1);
  }

  public Path writeTo(Path file) throws IOException {
    try (Recording recording = new Recording()) {
      recording.start();
      EVENTS.commit(
          emission(),
          IDS.incrementAndGet(),
          (component, item) -> ReflectionSupport.invokeMethod(component.getAccessor(), item));
      recording.stop();
      recording.dump(file);
    }
    return file;
  }
}
