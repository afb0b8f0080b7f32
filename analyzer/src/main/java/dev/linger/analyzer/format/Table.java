package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Phrases.bytes;
import static dev.linger.analyzer.format.Phrases.number;

import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Holder;
import dev.linger.events.NativeTotal;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.describe.LeakText;
import dev.linger.events.verdict.measure.Account;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tables of a report, for text and HTML. The first column is a name, and the others figures.
 */
record Table(List<String> headings, List<List<String>> rows) {
  private Table(Stream<List<String>> rows, String... headings) {
    this(List.of(headings), rows.map(row -> row.stream().map(Ink::inert).toList()).toList());
  }

  static Table pools(Instance jvm) {
    return new Table(
        jvm.pools().stream().map(Table::pool),
        "Pool",
        "Level",
        "Limit",
        "Growth/min",
        "Explained/min");
  }

  private static List<String> pool(Account pool) {
    boolean count = pool.kind().isCount();
    return List.of(
        pool.kind().label(),
        count ? number(pool.level()) : bytes(pool.level()),
        pool.limit() < 0 ? "none" : count ? number(pool.limit()) : bytes(pool.limit()),
        perMinute(pool, pool.growthPerSecond()),
        perMinute(pool, pool.explainedPerSecond()));
  }

  private static String perMinute(Account pool, double perSecond) {
    if (pool.until() <= pool.since()) {
      return "?";
    }
    return pool.kind().isCount()
        ? String.format(Locale.ROOT, "%+,.1f", 60 * perSecond)
        : Phrases.signed(Math.round(60 * perSecond));
  }

  static Table nativeTotals(Report report) {
    return new Table(
        report.nativeTotals().stream().filter(total -> total.count() > 0).map(Table::total),
        "Category",
        "Count",
        "Reserved",
        "Committed",
        "Resident");
  }

  private static List<String> total(NativeTotal total) {
    String sampled = total.category().isSampled() ? "~" : "";
    String estimated = total.category().isEstimated() ? "~" : sampled;
    return List.of(
        total.category().label(),
        sampled + number(total.count()),
        sampled + bytes(total.reserved()),
        estimated + bytes(total.committed()),
        bytes(total.resident()));
  }

  static Table garbage(Instance jvm, int most) {
    return new Table(
        Garbage.of(jvm).stream()
            .limit(most)
            .map(
                row ->
                    List.of(row.what(), number(row.samples()), Units.duration(row.longestLife()))),
        "Died most recently",
        "Samples",
        "Longest life");
  }

  static Table distributions(Instance jvm) {
    return new Table(
        jvm.distributions().stream()
            .filter(row -> row.count() > 0)
            .map(
                row ->
                    List.of(
                        row.name() + " (" + row.unit() + ")",
                        number(row.count()),
                        number(row.median()),
                        number(row.p99()),
                        number(row.max()))),
        "Distribution",
        "Count",
        "Median",
        "99th percentile",
        "Maximum");
  }

  static Table sites(List<SiteShare> shares) {
    return new Table(
        shares.stream()
            .map(
                share ->
                    List.of(
                        LeakText.shortName(share.frame()),
                        bytes(share.bytes()),
                        LeakText.shortName(share.type()))),
        "Main sites",
        "Live",
        "Largest type");
  }

  static Table types(Holder holder) {
    return new Table(
        TypeShare.of(holder).stream()
            .map(type -> List.of(type.name(), bytes(type.bytes()), number(type.objects()))),
        "Commonest types",
        "Live",
        "Objects");
  }

  /** Aligned lines, the first of which has the headings. */
  List<String> lines() {
    List<List<String>> all = Stream.concat(Stream.of(headings), rows.stream()).toList();
    String layout =
        IntStream.range(0, headings.size())
            .mapToObj(
                column ->
                    (column == 0 ? "  %-" : "  %")
                        + all.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow()
                        + "s")
            .collect(Collectors.joining());
    return all.stream().map(row -> layout.formatted(row.toArray())).toList();
  }

  /** For a template: one section, or none if there are no rows. */
  List<?> section() {
    List<?> cells = rows.stream().map(row -> Map.of("cells", row)).toList();
    return rows.isEmpty() ? List.of() : List.of(Map.of("headings", headings, "rows", cells));
  }
}
