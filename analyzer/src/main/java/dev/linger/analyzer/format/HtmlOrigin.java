package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.format.Listing.Row;
import dev.linger.events.Category;
import dev.linger.events.OwnCode;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The paths and the stack of a leak, a site or a holder, as the templates take them. */
final class HtmlOrigin {
  private HtmlOrigin() {}

  static Map<String, Object> of(
      Site site,
      @Nullable RootPath path,
      String holder,
      List<RootPath> others,
      List<String> addedAt,
      OwnCode own) {
    List<Object> lists = new ArrayList<>();
    lists.add(path("Held by", Listing.path(site, path, holder), path != null));
    others.forEach(other -> lists.add(path("Also held by", Listing.secondHolder(other), true)));
    String caller =
        site.stack().isEmpty() ? "no stack was recorded" : own.frameOf(site).orElse(site.caller());
    List<Row> frames =
        site.stack().isEmpty()
            ? List.of(new Row(List.of(caller), false))
            : Listing.stack(site, own);
    lists.add(
        list(
            "Made at",
            "stack",
            !site.stack().isEmpty(),
            frames.stream().map(row -> row(row, "own", "frame")).toList()));
    if (!addedAt.isEmpty() && !addedAt.equals(site.stack())) {
      lists.add(stack("Added at", addedAt, own));
    }
    return new HashMap<>(
        Map.of("type", inert(Phrases.type(site)), "caller", inert(caller), "lists", lists));
  }

  static Object stack(String heading, List<String> frames, OwnCode own) {
    List<Row> rows = Listing.stack(new Site(Category.HEAP, "", frames), own);
    return list(
        heading, "stack", true, rows.stream().map(row -> row(row, "own", "frame")).toList());
  }

  static Object path(String heading, List<Row> links, boolean copy) {
    return list(
        heading, "path", copy, links.stream().map(row -> row(row, "holder", "link")).toList());
  }

  private static Object list(String heading, String kind, boolean copy, List<?> rows) {
    return Map.of("heading", heading, "kind", kind, "copy", copy, "rows", rows);
  }

  private static Object row(Row row, String mark, String noun) {
    List<?> lines =
        row.names().stream().map(name -> line(name, row.marked() ? mark : "library")).toList();
    return row.isFolded()
        ? Map.of("fold", Map.of("count", row.count(noun), "lines", lines))
        : Map.of("line", lines);
  }

  private static Object line(String name, String style) {
    return Map.of("name", inert(name), "style", style, "isHolder", style.equals("holder"));
  }
}
