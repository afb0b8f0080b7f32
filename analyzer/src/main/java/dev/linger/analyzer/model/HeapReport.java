package dev.linger.analyzer.model;

import dev.linger.analyzer.Refusal;
import dev.linger.events.HeapTotal;
import java.util.Optional;

/**
 * What holds one heap, of a running JVM or in a dump.
 *
 * @param type the class whose objects were asked for, or nothing
 */
public record HeapReport(Report report, String type, Optional<HeapDump> dump) {
  public HeapReport {
    if (report.leading().heapTotal().isEmpty()) {
      throw new Refusal(
          report.leading().name() + " made no search of its heap; give a cutoff above 0");
    }
  }

  public HeapTotal total() {
    return report.leading().heapTotal().orElseThrow();
  }
}
