package dev.linger.bench.servers;

import static dev.linger.bench.overhead.Table.format;

import dev.linger.bench.overhead.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Scores the analyzer's verdicts on kept recordings, with a row for each server. */
final class Judge {
  private static final int WARM_UP_MINUTES = 5;
  private static final List<String> HEADS =
      List.of(
          "Server",
          "Healthy: leak",
          "Healthy after " + WARM_UP_MINUTES + " min: inconclusive",
          "True MB/min",
          "Found after",
          "Holder named after",
          "Size then",
          "Size at the end",
          "Other suspects");

  private Judge() {}

  static List<Dump> read(Server server, Path folder) throws IOException {
    Truth truth = Truth.read(folder);
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".jfr")).sorted().toList().stream()
          .parallel()
          .map(file -> Dump.read(server, truth, file))
          .toList();
    }
  }

  static Table table() {
    return new Table("Verdicts on real servers", HEADS);
  }

  static List<String> row(Server server, List<Dump> dumps) {
    List<Dump> healthy = dumps.stream().filter(Dump::isBeforeLeak).toList();
    List<Dump> warm = healthy.stream().filter(d -> d.minutesRunning() > WARM_UP_MINUTES).toList();
    Optional<Dump> found = dumps.stream().filter(Dump::findsPlantedLeak).findFirst();
    Optional<Dump> named = dumps.stream().filter(Dump::namesHolder).findFirst();
    Optional<Dump> last = dumps.stream().filter(d -> !d.isBeforeLeak()).reduce((a, b) -> b);
    return List.of(
        server.name(),
        share(healthy, "leak"),
        share(warm, "inconclusive"),
        last.filter(dump -> dump.leakedBytes() > 0)
            .map(dump -> format("%.2f", dump.leakedBytes() / 1e6 / dump.minutesLeaking()))
            .orElse("-"),
        found.map(Judge::delay).orElse("never"),
        named.map(Judge::delay).orElse("never"),
        named.map(Dump::size).orElse("-"),
        last.map(Dump::size).orElse("-"),
        dumps.stream()
            .flatMap(dump -> dump.otherSuspects().stream())
            .distinct()
            .collect(Collectors.joining(", ")));
  }

  private static String delay(Dump dump) {
    return format("%.1f min", dump.minutesLeaking());
  }

  private static String share(List<Dump> dumps, String verdict) {
    return dumps.stream().filter(dump -> dump.says(verdict)).count() + " of " + dumps.size();
  }
}
