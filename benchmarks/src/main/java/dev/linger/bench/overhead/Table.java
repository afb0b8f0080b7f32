package dev.linger.bench.overhead;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A titled Markdown table, padded so that it reads well in a terminal too. */
public final class Table {
  private final String title;
  private final List<List<String>> lines = new ArrayList<>();

  public Table(String title, List<String> heads) {
    this.title = title;
    lines.add(heads);
    lines.add(heads.stream().map(head -> "---").toList());
  }

  public static String format(String pattern, Object... figures) {
    return String.format(Locale.ROOT, pattern, figures);
  }

  public void add(List<String> cells) {
    lines.add(cells);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("### " + title + "\n\n");
    for (List<String> line : lines) {
      for (int i = 0; i < line.size(); i++) {
        text.append("| ").append(line.get(i));
        text.append(" ".repeat(width(i) - line.get(i).length() + 1));
      }
      text.append("|\n");
    }
    return text.toString();
  }

  private int width(int column) {
    return lines.stream().mapToInt(line -> line.get(column).length()).max().orElseThrow();
  }
}
