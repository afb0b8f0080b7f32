package dev.linger.analyzer.format;

import com.github.mustachejava.DefaultMustacheFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One HTML file that needs no network. The templates escape all text, and the page reads without
 * its scripts, which only draw {@link Charts} and {@link Trees}.
 */
final class Page {
  private static final String FOLDER = "dev/linger/analyzer/format/";

  private final Map<String, Object> values = new HashMap<>();

  Page put(String name, Object value) {
    values.put(name, value);
    return this;
  }

  Page text(String name, String text) {
    return put(name, Ink.inert(text));
  }

  Page texts(String name, List<String> lines) {
    return put(name, lines.stream().map(Ink::inert).toList());
  }

  /** Adds the data of charts and trees, and the scripts that draw them. */
  Page drawing(Map<String, Object> charts, Map<String, Object> trees) {
    put("data", List.of(new Json().put("charts", charts).put("trees", trees).compact()));
    return put(
        "scripts",
        List.of(
            resource("page.js"),
            library("d3", "d3.min.js"),
            library("uplot", "uPlot.iife.min.js"),
            resource("charts.js"),
            resource("icicle.js")));
  }

  String render(String template) {
    values.putIfAbsent("scripts", List.of(resource("page.js")));
    put("css", resource("lib/uplot/uPlot.min.css") + resource("report.css"));
    StringWriter html = new StringWriter();
    new DefaultMustacheFactory(FOLDER).compile(template).execute(html, values);
    return html.toString();
  }

  /** A library's script under its licence. */
  private static String library(String name, String script) {
    return String.join(
        "\n",
        "/*",
        resource("lib/" + name + "/LICENSE"),
        "*/",
        resource("lib/" + name + "/" + script));
  }

  private static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
