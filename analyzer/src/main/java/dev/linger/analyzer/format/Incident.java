package dev.linger.analyzer.format;

import dev.linger.analyzer.model.HeapDump;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Instance;
import dev.linger.events.Explanation;
import dev.linger.events.HeapTotal;
import dev.linger.events.OwnCode;
import dev.linger.events.Pool;
import dev.linger.events.Population;
import dev.linger.events.ThreadSet;
import dev.linger.events.verdict.describe.LeakText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code heap} says first: which pool is short, and what is in those beside the heap. */
final class Incident {
  /** A pool counts as short from this share of its limit. */
  private static final double SHORT = 0.8;

  private static final int MOST_ROWS = 3;

  /** A heading, and the lines under it. */
  record Section(String title, List<String> lines) {}

  private record Level(Pool.Kind kind, long level, long limit) {
    double share() {
      return limit <= 0 ? 0 : (double) level / (double) limit;
    }

    String text() {
      String name = kind == Pool.Kind.HEAP ? "heap" : kind.label().toLowerCase(Locale.ROOT);
      return name
          + " "
          + amount(level)
          + (limit <= 0
              ? ""
              : " of " + amount(limit) + " (" + HolderPhrases.share(level, limit) + ")");
    }

    private String amount(long value) {
      return kind.isCount() ? Phrases.number(value) : Phrases.bytes(value);
    }
  }

  private final Instance jvm;
  private final OwnCode own;
  private final String type;
  private final Optional<HeapDump> dump;
  private final List<Level> levels;

  Incident(HeapReport heap) {
    HeapTotal total = heap.total();
    jvm = heap.report().leading();
    own = heap.report().ownCode();
    type = heap.type();
    dump = heap.dump();
    // The heap's own gauge counts garbage, so a heap is as full as the search has found it.
    levels =
        Stream.concat(
                Stream.of(
                    new Level(Pool.Kind.HEAP, total.liveBytes(), jvm.run().limits().maxHeap())),
                jvm.pools().stream()
                    .filter(
                        pool ->
                            EnumSet.of(Pool.Kind.METASPACE, Pool.Kind.DIRECT, Pool.Kind.THREADS)
                                    .contains(pool.kind())
                                || (pool.kind() != Pool.Kind.HEAP
                                    && pool.limit() > 0
                                    && (double) pool.level() >= SHORT * (double) pool.limit()))
                    .map(pool -> new Level(pool.kind(), pool.level(), pool.limit())))
            .sorted(Comparator.comparingDouble(Level::share).reversed())
            .toList();
  }

  /** What stands under the title. */
  List<String> remarks() {
    return Stream.concat(dump.flatMap(DumpPhrases::loss).stream(), pools().stream()).toList();
  }

  /** What comes before the holders, with at most so many paths to the class that was asked for. */
  List<Section> first(int most) {
    List<Section> first = new ArrayList<>();
    dump.flatMap(found -> DumpPhrases.outOfMemory(found, own)).ifPresent(first::add);
    instances(most).ifPresent(first::add);
    first.addAll(sections(/* scarce= */ true));
    return first;
  }

  /** What comes after them. */
  List<Section> last() {
    List<Section> last = new ArrayList<>(sections(/* scarce= */ false));
    dump.ifPresent(found -> last.addAll(List.of(DumpPhrases.contents(found), DumpPhrases.next())));
    return last;
  }

  /** The short pools, and then the others. */
  private List<String> pools() {
    String scarce =
        levels.stream()
            .filter(pool -> pool.share() >= SHORT)
            .map(Level::text)
            .collect(Collectors.joining(", "));
    String others =
        levels.stream()
            .filter(pool -> pool.share() < SHORT)
            .map(Level::text)
            .collect(Collectors.joining(", "));
    if (scarce.isEmpty()) {
      return List.of(
          (dump.isPresent()
                  ? "In use, as far as a dump shows: "
                  : "No pool was found near its limit: ")
              + others
              + ".");
    }
    return others.isEmpty()
        ? List.of("Short: " + scarce + ".")
        : List.of("Short: " + scarce + ".", "Others: " + others + ".");
  }

  /** What is in the pools beside the heap: in those that are short, or else in the others. */
  private List<Section> sections(boolean scarce) {
    Explanation found = jvm.explanation();
    Map<Pool.Kind, Section> all = new EnumMap<>(Pool.Kind.class);
    all.put(
        Pool.Kind.METASPACE,
        section("Class loaders, and what pins them", found.loaders(), Incident::loaders));
    all.put(
        Pool.Kind.DIRECT,
        section(
            "Direct buffers, and what holds them",
            found.buffers().stream().filter(some -> some.liveBytes() >= 1 << 20).toList(),
            some -> population(some, "buffer")));
    all.put(
        Pool.Kind.THREADS,
        section("Threads of which many are alike", manyThreads(jvm), set -> Why.threads(set, own)));
    return all.entrySet().stream()
        .filter(
            entry ->
                scarce
                    == levels.stream()
                        .anyMatch(pool -> pool.kind() == entry.getKey() && pool.share() >= SHORT))
        .map(Map.Entry::getValue)
        .filter(section -> !section.lines().isEmpty())
        .toList();
  }

  /** Who holds the objects of the class that the user has asked for, if they have. */
  private Optional<Section> instances(int most) {
    List<String> lines =
        jvm.explanation().instances().stream()
            .limit(most)
            .flatMap(
                some ->
                    Stream.of(
                        population(some, LeakText.shortName(some.type()) + " object"),
                        "  " + HolderPhrases.path(some.path(), some.holder())))
            .toList();
    Stream<String> all =
        dump.stream()
            .map(
                found ->
                    "The dump has "
                        + Phrases.count(found.objectsOfClass(), "such object")
                        + ", garbage included.");
    Stream<String> paths =
        lines.isEmpty()
            ? Stream.of("The search reached no object of a class with that name.")
            : lines.stream();
    return type.isEmpty()
        ? Optional.empty()
        : Optional.of(new Section("Who holds " + type, Stream.concat(paths, all).toList()));
  }

  static List<ThreadSet> manyThreads(Instance jvm) {
    return jvm.explanation().threads().stream()
        .filter(set -> set.relation() == ThreadSet.Relation.ENTRY)
        .sorted(Comparator.comparingLong(ThreadSet::count).reversed())
        .toList();
  }

  private static <T> Section section(String title, List<T> items, Function<T, String> line) {
    return new Section(title, items.stream().limit(MOST_ROWS).map(line).toList());
  }

  private static String loaders(Population some) {
    return "%s %s%s, pinned by %s"
        .formatted(
            Phrases.number(some.objects()),
            LeakText.shortName(some.type()),
            some.classes() < 0 ? "" : " with " + Phrases.count(some.classes(), "class"),
            LeakText.shortName(some.holder()));
  }

  private static String population(Population some, String noun) {
    return "%s in %s, held by %s"
        .formatted(
            Phrases.bytes(some.liveBytes()),
            Phrases.count(some.objects(), noun),
            LeakText.shortName(some.holder()));
  }
}
