package dev.linger.analyzer.format;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.Report;
import dev.linger.events.HeapTotal;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.stream.Stream;

/** The ways to write a report or a diff. All but pprof are UTF-8. */
public enum Format {
  TEXT("txt"),
  JSON("json"),
  HTML("html?"),
  PPROF("pprof|pb\\.gz"),
  COLLAPSED("collapsed|folded");

  private final String extensions;

  Format(String extensions) {
    this.extensions = extensions;
  }

  /** The format that a file's extension suggests, or else text. */
  public static Format forFileName(String name) {
    return Stream.of(values())
        .filter(f -> name.toLowerCase(Locale.ROOT).matches(".*\\.(" + f.extensions + ")"))
        .findFirst()
        .orElse(TEXT);
  }

  /** Only text uses {@code ink}, and shows no more than {@code top} sites. */
  public byte[] write(Report report, Ink ink, int top) {
    return switch (this) {
      case TEXT -> utf8(TextReport.of(report, ink, top));
      case JSON -> utf8(JsonReport.of(report));
      case HTML -> utf8(HtmlReport.of(report));
      case PPROF -> Pprof.of(report);
      case COLLAPSED -> utf8(Collapsed.of(report));
    };
  }

  /** Likewise for a diff. */
  public byte[] write(Diff diff, Ink ink, int top) {
    if ((this == PPROF || this == COLLAPSED)
        && diff.before().hasSizes() != diff.after().hasSizes()) {
      throw new Refusal(
          "one side has bytes and the other only the JDK's samples; use text or json");
    }
    return switch (this) {
      case TEXT -> utf8(TextDiff.of(diff, ink, top));
      case JSON -> utf8(JsonDiff.of(diff));
      case HTML -> utf8(HtmlDiff.of(diff));
      case PPROF -> Pprof.of(diff);
      case COLLAPSED -> utf8(Collapsed.of(diff));
    };
  }

  /** Whether {@link #writeHolders} takes this format. */
  public boolean showsHolders() {
    return this != PPROF && this != COLLAPSED;
  }

  /**
   * Only what holds the heap. Text shows no more than {@code top} holders.
   *
   * @param type the class whose objects were asked for, or nothing
   */
  public byte[] writeHolders(Report report, String type, Ink ink, int top) {
    HeapTotal total =
        report
            .leading()
            .heapTotal()
            .orElseThrow(
                () ->
                    new Refusal(
                        report.leading().name()
                            + " made no search of its heap; give a cutoff above 0"));
    return switch (this) {
      case TEXT -> utf8(TextHolders.of(report, total, type, ink, top));
      case JSON -> utf8(JsonHolders.of(report, total));
      case HTML -> utf8(HtmlHolders.of(report, total, type));
      case PPROF, COLLAPSED -> throw new IllegalStateException("holders have no stacks");
    };
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
