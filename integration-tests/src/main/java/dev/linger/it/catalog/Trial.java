package dev.linger.it.catalog;

import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One run of a case under the agent, judged against the right answer.
 *
 * @param faults empty if the report is right in every respect
 */
public record Trial(Case subject, Jdk jdk, Path recording, Report report, List<String> faults) {

  /**
   * Runs a case in the recording's folder.
   *
   * @throws AssertionError if the program or the report fails
   */
  public static Trial run(
      Case subject, Jdk jdk, Path recording, List<String> flags, List<String> agentOptions) {
    String[] options =
        Stream.concat(Stream.of("file=" + recording), agentOptions.stream()).toArray(String[]::new);
    Outcome outcome =
        subject
            .jvm(jdk)
            .flags(flags)
            .agent(options)
            .in(recording.resolve("..").normalize())
            .run()
            .orFail();
    Report report = Report.of(recording);
    Duration work = Duration.ofMillis(outcome.number("workMillis"));
    return new Trial(subject, jdk, recording, report, faults(subject.leaks(), report, work));
  }

  private static List<String> faults(List<KnownLeak> leaks, Report report, Duration work) {
    String verdict = leaks.isEmpty() ? "healthy" : "leak";
    if (!report.verdict().equals(verdict)) {
      return List.of("the verdict is not " + verdict);
    }
    List<Report.Entry> suspects = report.suspects();
    if (suspects.size() != leaks.size()) {
      return List.of(suspects.size() + " suspects, not " + leaks.size());
    }
    return IntStream.range(0, leaks.size())
        .mapToObj(i -> leaks.get(i).faultsOf(suspects.get(i), work))
        .flatMap(List::stream)
        .toList();
  }

  public boolean isRight() {
    return faults.isEmpty();
  }

  public boolean saysLeak() {
    return report.verdict().equals("leak");
  }

  @Override
  public String toString() {
    return "%s on %s: %s%n  %s%n  %s"
        .formatted(
            subject, jdk, isRight() ? "right" : String.join("; ", faults), recording, report);
  }
}
