package dev.linger.events.verdict;

import dev.linger.events.Branch;
import dev.linger.events.Breakdown;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Explanation;
import dev.linger.events.Generation;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.HolderHistory;
import dev.linger.events.OutOfMemory;
import dev.linger.events.Pool;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.Suspect;
import dev.linger.events.Turnover;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;

/**
 * Makes the emission that the agent would write for a program given as allocation rates and
 * lifetimes. Times are in seconds.
 */
final class Simulation {
  static final double FOREVER = Double.POSITIVE_INFINITY;
  static final double MB = 1 << 20;
  static final double MINUTE = 60;
  static final double HOUR = 60 * MINUTE;
  static final double DAY = 24 * HOUR;

  private static final int STEPS = 1_000;
  private static final int PERIODS = 72;
  private static final int GENERATIONS = 200;
  private static final int SIZE = 64;

  /** The objects of one step die in this many groups, which gives the searches their sizes. */
  private static final int COHORTS = 4;

  private final SplittableRandom random;
  private final double length;
  private final List<Sample> objects = new ArrayList<>();
  private final List<Sample> blocks = new ArrayList<>();
  private final List<Turnover> turnover = new ArrayList<>();
  private final List<Holder> holders = new ArrayList<>();
  private final List<HolderHistory> histories = new ArrayList<>();
  private final List<Breakdown> breakdowns = new ArrayList<>();
  private final List<Pool> pools = new ArrayList<>();
  private final List<OutOfMemory> errors = new ArrayList<>();
  private final List<Suspect> findings = new ArrayList<>();
  private long[] searches = {};
  private double lastCollection = FOREVER;
  private double collections;
  private Run.Trigger trigger = Run.Trigger.REQUEST;
  private Sample.Liveness liveness = Sample.Liveness.PROVEN;
  private DoubleUnaryOperator load = time -> 1;
  private long maxHeap = 8L << 30;
  private long maxMetaspace = -1;
  private DoubleUnaryOperator committedMetaspace = time -> -1;
  private long resolution;
  private boolean soft;
  private boolean moved;
  private boolean oneMethod;
  private String field = "";
  private double sampledFrom;

  /** How long an object that is born at a time lives. The luck is uniform from 0 to 1. */
  interface Lifetime {
    double of(double born, double luck);
  }

  Simulation(long seed, double seconds) {
    random = new SplittableRandom(seed);
    length = seconds;
    collections = Math.max(100, seconds / 200);
  }

  Simulation collections(int count) {
    collections = count;
    return this;
  }

  /**
   * Adds searches of the heap, whose gaps widen with age as the agent keeps them. Call it first.
   */
  Simulation searchedEvery(double seconds) {
    List<Long> times = new ArrayList<>();
    double widening = Math.pow(length / seconds, 1.0 / 40) - 1;
    for (double age = 0;
        age < length;
        age += seconds * Math.max(1, Math.round(age * widening / seconds))) {
      times.add(0, millis(length - age));
    }
    searches = times.stream().mapToLong(Long::longValue).toArray();
    return this;
  }

  /** Adds searches at these times, of which the last is the end. Call it first. */
  Simulation searchedAt(double... seconds) {
    searches = Arrays.stream(seconds).mapToLong(Simulation::millis).toArray();
    return this;
  }

  /** How busy the service is at each time. */
  Simulation load(DoubleUnaryOperator share) {
    load = share;
    return this;
  }

  Simulation trigger(Run.Trigger why) {
    trigger = why;
    return this;
  }

  Simulation maxHeap(double bytes) {
    maxHeap = (long) bytes;
    return this;
  }

  Simulation metaspace(double limit, DoubleUnaryOperator committed) {
    maxMetaspace = (long) limit;
    committedMetaspace = committed;
    return this;
  }

  Simulation unproven() {
    liveness = Sample.Liveness.UNPROVEN;
    return this;
  }

  Simulation softly() {
    soft = true;
    return this;
  }

  /** Lets the same method fill all holders from now on. */
  Simulation oneMethod() {
    oneMethod = true;
    return this;
  }

  /** Puts what holders get from now on below a field of their entries, which searches count. */
  Simulation below(String name) {
    field = name;
    return this;
  }

  /** Lets the samples miss what is allocated before a time, as they do at a quiet point. */
  Simulation sampledFrom(double time) {
    sampledFrom = time;
    return this;
  }

  /** Lets no collection come after a time, and the last search reach none of the holders so far. */
  Simulation unseenAfter(double time) {
    lastCollection = time;
    objects.removeIf(sample -> sample.bornAt() > millis(time));
    return this;
  }

  Simulation after(List<Suspect> earlier) {
    findings.addAll(earlier);
    return this;
  }

  Simulation outOfMemoryAt(double time) {
    errors.add(new OutOfMemory(millis(time), "Java heap space", List.of("shop.Export.all:7")));
    return this;
  }

  /** Adds a gauge of which nothing is explained. */
  Simulation pool(Pool.Kind kind, DoubleUnaryOperator level) {
    return pool(kind, level, time -> 0);
  }

  Simulation pool(Pool.Kind kind, DoubleUnaryOperator rest, DoubleUnaryOperator explained) {
    List<Long> times =
        LongStream.rangeClosed(0, GENERATIONS)
            .mapToObj(i -> millis(length * (double) i / GENERATIONS))
            .toList();
    pools.add(
        new Pool(
            kind,
            maxHeap,
            times,
            readings(times, time -> rest.applyAsDouble(time) + explained.applyAsDouble(time)),
            readings(times, explained)));
    return this;
  }

  private static List<Long> readings(List<Long> times, DoubleUnaryOperator level) {
    return times.stream()
        .map(time -> Math.round(level.applyAsDouble((double) time / 1000)))
        .toList();
  }

  Simulation holder(
      String name, double weight, DoubleUnaryOperator bytesPerSecond, Lifetime lifetime) {
    return holder(name, 1, weight, bytesPerSecond, lifetime);
  }

  /** Adds a static field that one site fills, sampled every {@code weight} bytes. */
  Simulation holder(
      String name, int line, double weight, DoubleUnaryOperator bytesPerSecond, Lifetime lifetime) {
    String frame = "shop.Service.fill" + (oneMethod ? "" : name) + ":" + line;
    Site site = new Site(Category.HEAP, "shop.Item", List.of(frame));
    RootPath path = path(name);
    Step inner = new Step("shop.Entry", field, Step.Role.FIELD, 40, false);
    RootPath toObjects =
        field.isEmpty()
            ? path
            : new RootPath(path.kind(), "", soft, List.of(path.steps().get(0), inner));
    resolution = resolution == 0 ? (long) weight : Math.min(resolution, (long) weight);
    long[][] series = new long[3][PERIODS + 1];
    double[] changes = new double[searches.length + 1];
    double untilSample = exponential(weight);
    for (double start = 0, step; start < length - 1e-6; start += step) {
      // Finer towards the end, so that the last minutes of a month are simulated too.
      step =
          Math.min(
              length - start,
              Math.max(
                  Math.min(1, length / STEPS), Math.min(length / STEPS, (length - start) / 50)));
      double born = start + step * random.nextDouble();
      double bytes = bytesPerSecond.applyAsDouble(start + step / 2) * step;
      for (int i = 0; searches.length > 0 && bytes > 0 && i < COHORTS; i++) {
        changes[searchAfter(born)] += bytes / COHORTS;
        changes[searchAfter(born + lifetime.of(born, (i + random.nextDouble()) / COHORTS))] -=
            bytes / COHORTS;
      }
      untilSample -= start < sampledFrom ? 0 : bytes;
      for (; untilSample < 0; untilSample += exponential(weight)) {
        double time = start + step * random.nextDouble();
        double died = time + lifetime.of(time, random.nextDouble());
        if (died >= length) {
          objects.add(
              new Sample(
                  site,
                  SIZE,
                  (long) weight,
                  1,
                  millis(time),
                  -1,
                  "main",
                  1,
                  0,
                  1,
                  -1,
                  sampledFrom > 0,
                  liveness,
                  toObjects,
                  null,
                  0));
        } else {
          recordDeath(series, time, died, (long) weight);
        }
      }
    }
    turnover.add(
        new Turnover(
            site,
            searches.length > 0 ? path : null,
            liveness == Sample.Liveness.PROVEN,
            period(),
            boxed(series[0]),
            boxed(series[1]),
            boxed(series[2])));
    if (searches.length > 0) {
      Arrays.parallelPrefix(changes, Double::sum);
      long[] sizes = Arrays.stream(changes, 0, searches.length).mapToLong(Math::round).toArray();
      histories.add(
          new HolderHistory(
              owner(name) + "." + name,
              boxed(searches),
              boxed(sizes),
              -1,
              path,
              List.of(),
              List.of()));
      if (!field.isEmpty()) {
        Branch branch = new Branch(1, inner.name(), sizes[sizes.length - 1], 1, 40, -1, "", 0);
        breakdowns.add(
            new Breakdown(
                path.holder(), path, toObjects, "", List.of(branch), List.of(), List.of()));
      }
      holders.add(
          new Holder(
              owner(name) + "." + name,
              path,
              sizes[sizes.length - 1],
              1,
              -1,
              Holder.Accuracy.COUNTED,
              List.of(),
              List.of(),
              List.of()));
    }
    return this;
  }

  private RootPath path(String name) {
    return new RootPath(
        RootPath.Kind.STATIC,
        "",
        soft,
        List.of(new Step(owner(name), name, Step.Role.STATIC, 1, false)));
  }

  /** Holders are fields of one class, unless their names end in a number. */
  private static String owner(String name) {
    return "shop.Service" + name.replaceAll("\\D", "");
  }

  /** Adds native blocks that are taken at even gaps and never freed. */
  Simulation blocks(Category category, String type, long size, int count, String... stack) {
    return evenly(new Site(category, type, List.of(stack)), size, count, null);
  }

  private Simulation evenly(Site site, long size, int count, RootPath path) {
    for (int i = 0; i < count; i++) {
      addBlock(site, size, length * i / count, path);
    }
    return this;
  }

  /** Adds the metaspace of one class, which only this call loads. */
  Simulation classAt(double time, String name, long size) {
    addBlock(new Site(Category.CLASSES, name, List.of(name + ".load:1")), size, time, null);
    return this;
  }

  /** Adds the metaspace of classes that are defined at even gaps, and that a holder keeps. */
  Simulation classesIn(String holder, long size, int count) {
    Site site = new Site(Category.CLASSES, "shop.Formula", List.of("shop.Service.define:1"));
    return evenly(site, size, count, path(holder));
  }

  private void addBlock(Site site, long size, double time, RootPath path) {
    blocks.add(
        new Sample(
            site,
            size,
            size,
            1,
            millis(time),
            -1,
            "main",
            1,
            0,
            0,
            -1,
            false,
            Sample.Liveness.PROVEN,
            path,
            null,
            0));
  }

  /**
   * Adds native memory that fills evenly and is freed at once, several times, and last at the end.
   */
  Simulation refilled(long bytes, int times, String... stack) {
    long[][] series = new long[3][PERIODS + 1];
    int each = PERIODS / times;
    for (int i = 0; i < each * times; i++) {
      series[0][i] = bytes / each;
      series[1][i - i % each + each - 1] += bytes / each;
    }
    Site site = new Site(Category.MALLOC, "lib", List.of(stack));
    turnover.add(
        new Turnover(
            site,
            null,
            /* proven= */ true,
            period(),
            boxed(series[0]),
            boxed(series[1]),
            boxed(series[2])));
    return blocks(Category.MALLOC, "lib", bytes / each, 1, stack);
  }

  /** Lets one search miss a part of the last holder, or count a part twice since it was moved. */
  Simulation miscounting(int search, double share) {
    moved = share > 1;
    HolderHistory last = histories.remove(histories.size() - 1);
    List<Long> sizes = new ArrayList<>(last.bytes());
    sizes.set(search, Math.round((double) sizes.get(search) * share));
    histories.add(
        new HolderHistory(
            last.holder(), last.times(), sizes, -1, last.path(), List.of(), List.of()));
    return this;
  }

  /** Lets the last search reach all live samples by another field, and count nothing there. */
  Simulation reachedThrough(String name) {
    RootPath path = path(name);
    objects.replaceAll(
        one ->
            new Sample(
                one.site(),
                SIZE,
                one.weight(),
                1,
                one.bornAt(),
                -1,
                "main",
                1,
                0,
                1,
                -1,
                false,
                liveness,
                path,
                null,
                0));
    histories.clear();
    return this;
  }

  /** Adds the last holder's entries at each second, with so many bytes in each. */
  Simulation entriesCounted(double bytesEach, DoubleUnaryOperator bytes) {
    HolderHistory last = histories.remove(histories.size() - 1);
    List<Long> times =
        LongStream.rangeClosed(searches[0] / 1000, (long) length)
            .mapToObj(second -> second * 1000)
            .toList();
    List<Long> entries =
        times.stream()
            .map(time -> Math.round(bytes.applyAsDouble((double) time / 1000) / bytesEach))
            .toList();
    histories.add(
        new HolderHistory(
            last.holder(), last.times(), last.bytes(), -1, last.path(), times, entries));
    return this;
  }

  private int searchAfter(double time) {
    int index = Arrays.binarySearch(searches, millis(Math.min(time, 2 * length)));
    return index >= 0 ? index : -index - 1;
  }

  /** The agent knows only between which two collections a sample died. */
  private void recordDeath(long[][] series, double born, double died, long weight) {
    double gap = length / collections;
    if (Math.floor(born / gap) < Math.floor(died / gap)) {
      int first = (int) (millis(born) / period());
      int last =
          (int)
              (millis(Math.min(length, (Math.floor(died / gap) + random.nextDouble()) * gap))
                  / period());
      series[0][first] += weight;
      series[1][last] += weight;
      for (int i = first; i < last; i++) {
        series[2][i] += weight * weight;
      }
    }
  }

  private long period() {
    return (long) Math.ceil(length * 1000 / PERIODS);
  }

  private static long millis(double seconds) {
    return Math.round(seconds * 1000);
  }

  private static List<Long> boxed(long[] values) {
    return Arrays.stream(values).boxed().toList();
  }

  private double exponential(double mean) {
    return -Math.log(1 - random.nextDouble()) * mean;
  }

  Assessment assess() {
    return Assessor.assess(emission());
  }

  Emission emission() {
    List<Generation> generations = new ArrayList<>();
    double allocated = 0;
    for (int i = 0; i <= GENERATIONS; i++) {
      double time = length * i / GENERATIONS;
      long seen =
          (long) (collections * Math.min(i, GENERATIONS * lastCollection / length) / GENERATIONS);
      generations.add(
          new Generation(
              millis(time),
              seen,
              seen,
              0,
              0,
              0,
              0,
              0,
              -1,
              -1,
              (long) allocated,
              (long) committedMetaspace.applyAsDouble(time)));
      allocated +=
          20 * MB * load.applyAsDouble(time + length / GENERATIONS / 2) * length / GENERATIONS;
    }
    List<HeapTotal> totals = new ArrayList<>();
    for (int i = 0; i < searches.length; i++) {
      int search = i;
      long bytes = histories.stream().mapToLong(history -> history.bytes().get(search)).sum();
      totals.add(new HeapTotal(searches[i], bytes, 1, 0, bytes, false, true, true, moved));
    }
    Run run =
        new Run(
            new Run.Jvm("jvm", 1, "test", "test", 0),
            trigger,
            millis(length),
            Run.Timeline.from(0),
            new Run.MemoryLimits(maxHeap, maxMetaspace, -1, -1),
            new Run.Sampling(Run.Source.BYTECODE, "", 4096, resolution, 1, 0, 0),
            new Run.SearchSummary(
                lastCollection < length ? Run.Search.OUT_OF_TIME : Run.Search.COMPLETE, 0, 0),
            0,
            List.of(),
            List.of());
    return new Emission(
        run,
        objects,
        List.of(),
        blocks,
        List.of(),
        turnover,
        generations,
        List.of(),
        List.of(),
        findings,
        holders,
        pools,
        totals,
        histories,
        List.of(),
        errors,
        List.of(),
        List.of(new Explanation(breakdowns, List.of(), List.of(), List.of(), List.of())));
  }
}
