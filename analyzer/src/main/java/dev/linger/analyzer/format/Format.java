package dev.linger.analyzer.format;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.model.Report;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The ways to write a report. All but pprof are UTF-8. */
public enum Format {
  TEXT,
  JSON,
  PPROF;

  /** The format that a file's extension suggests, or else text. */
  public static Format forFileName(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".json") ? JSON : TEXT;
  }

  public byte[] write(Report report, Ink ink, int top) {
    return switch (this) {
      case TEXT -> TextReport.of(report, ink, top).getBytes(StandardCharsets.UTF_8);
      case JSON -> JsonReport.of(report).getBytes(StandardCharsets.UTF_8);
      case PPROF -> throw new Refusal("pprof is not available");
    };
  }
}
