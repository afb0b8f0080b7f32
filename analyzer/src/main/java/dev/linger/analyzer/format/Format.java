package dev.linger.analyzer.format;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.HeapDiff;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Report;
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

  /** Whether it can show a {@link HeapReport} or a {@link HeapDiff}, which have no stacks. */
  public boolean showsHolders() {
    return this != PPROF && this != COLLAPSED;
  }

  /** Only what holds the heap. Text shows no more than {@code top} holders. */
  public byte[] write(HeapReport heap, Ink ink, int top) {
    return switch (this) {
      case TEXT -> utf8(TextHolders.of(heap, ink, top));
      case JSON -> utf8(JsonHolders.of(heap));
      case HTML -> utf8(HtmlHolders.of(heap));
      case PPROF, COLLAPSED -> throw new IllegalStateException("holders have no stacks");
    };
  }

  /** Likewise for two heaps. */
  public byte[] write(HeapDiff diff, Ink ink, int top) {
    return switch (this) {
      case TEXT -> utf8(HeapDiffs.text(diff, ink, top));
      case JSON -> utf8(HeapDiffs.json(diff));
      case HTML -> utf8(HeapDiffs.html(diff));
      case PPROF, COLLAPSED -> throw new IllegalStateException("holders have no stacks");
    };
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
