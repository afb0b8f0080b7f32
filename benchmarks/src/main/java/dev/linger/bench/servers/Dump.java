package dev.linger.bench.servers;

import static dev.linger.bench.overhead.Table.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.analyzer.format.JsonReport;
import dev.linger.analyzer.read.Recordings;
import dev.linger.it.harness.Report;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/** What the analyzer says of one kept recording, beside the truth at that time. */
record Dump(Server server, Truth truth, Path file, Report report) {
  private static final double MINUTE_MILLIS = 60_000;

  static Dump read(Server server, Truth truth, Path file) {
    return new Dump(
        server, truth, file, Report.parse(JsonReport.of(Recordings.read(List.of(file)))));
  }

  boolean isBeforeLeak() {
    return time() < truth.leakingFrom();
  }

  boolean says(String verdict) {
    return report.verdict().equals(verdict);
  }

  double minutesRunning() {
    return (time() - truth.startedAt()) / MINUTE_MILLIS;
  }

  double minutesLeaking() {
    return (time() - truth.leakingFrom()) / MINUTE_MILLIS;
  }

  double leakedBytes() {
    return truth.leakedBytesAt(time());
  }

  boolean findsPlantedLeak() {
    return !isBeforeLeak()
        && says("leak")
        && report.suspects().stream().anyMatch(server::isPlanted);
  }

  boolean namesHolder() {
    return findsPlantedLeak() && report.suspects().stream().anyMatch(server::isNamedBy);
  }

  /** The planted leak's suspects, added up, against its true size. */
  String size() {
    if (!findsPlantedLeak() || leakedBytes() <= 0) {
      return "-";
    }
    long reported =
        report.suspects().stream()
            .filter(server::isPlanted)
            .mapToLong(Report.Entry::liveBytes)
            .sum();
    return format(
        "%.1f of %.1f MB (%+.0f%%)",
        reported / 1e6, leakedBytes() / 1e6, 100 * (reported / leakedBytes() - 1));
  }

  /** The names of the suspects that were not planted. */
  List<String> otherSuspects() {
    return report.suspects().stream()
        .filter(suspect -> isBeforeLeak() || !server.isPlanted(suspect))
        .map(Dump::nameOf)
        .toList();
  }

  @Override
  public String toString() {
    String suspects =
        report.suspects().stream().map(this::describe).collect(Collectors.joining(", ", "[", "]"));
    JsonNode reason =
        says("leak") ? report.json().at("/suspects/0/evidence/0") : report.json().at("/reasons/0");
    return format(
        "%-9s %s %5.1f min  %-15s %-12s %s %s",
        server,
        file.getFileName(),
        minutesRunning(),
        isBeforeLeak() ? "no leak" : format("leaked %.1f MB", leakedBytes() / 1e6),
        report.verdict(),
        suspects,
        reason.asText());
  }

  private String describe(Report.Entry suspect) {
    String mark = !isBeforeLeak() && server.isPlanted(suspect) ? " (planted)" : "";
    return format("%s %.1f MB%s", nameOf(suspect), suspect.liveBytes() / 1e6, mark);
  }

  private static String nameOf(Report.Entry suspect) {
    JsonNode holder = suspect.json().path("holder");
    return holder.isTextual() ? holder.asText() : suspect.type();
  }

  private long time() {
    return Instant.parse(report.json().requiredAt("/instances/0/dumpedAt").asText()).toEpochMilli();
  }
}
