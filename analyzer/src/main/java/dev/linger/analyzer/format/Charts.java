package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Generation;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The numbers behind the page's charts. An age is in seconds, and a time of day in seconds since
 * the epoch in the report's zone. No time comes twice, since a chart's cursor goes by time.
 */
final class Charts {
  private Charts() {}

  static Map<String, Object> of(Report report, List<Finding> findings) {
    Instance jvm = report.leading();
    ZoneOffset zone = Phrases.zone(report);
    Map<String, Object> charts = new LinkedHashMap<>();
    for (int i = 0; i < findings.size(); i++) {
      Finding finding = findings.get(i);
      charts.put("suspect-" + i, curve(finding.suspect(), report.largestIn(finding).run(), zone));
    }
    Map<Double, Generation> byTime = new TreeMap<>();
    jvm.generations().forEach(point -> byTime.put(time(jvm.run(), point.time(), zone), point));
    Collection<Generation> points = byTime.values();
    charts.put(
        "heap",
        chart(
            "bytes",
            byTime.keySet(),
            series("After collection", points, Generation::heapAfterCollection),
            series("Sampled", points, Generation::sampledHeap)));
    charts.put(
        "native",
        chart(
            "bytes",
            byTime.keySet(),
            series("Resident", points, Generation::resident),
            series("Tracked", points, Generation::nativeBytes),
            series("Unexplained", points, Generation::unexplained)));
    charts.put(
        "metaspace",
        chart("bytes", byTime.keySet(), series("Metaspace", points, Generation::metaspace)));
    List<Double> ages =
        IntStream.range(0, Instance.AGE_BANDS)
            .mapToObj(i -> (double) jvm.run().elapsed() / 1000 * (i + 0.5) / Instance.AGE_BANDS)
            .toList();
    String unit = jvm.sampler() == Instance.Sampler.JDK ? "samples" : "bytes";
    charts.put("ages", chart(unit, ages, series("Live", jvm.ages(), Long::longValue)));
    return charts;
  }

  private static Object curve(Suspect suspect, Run run, ZoneOffset zone) {
    int steps = Math.max(1, suspect.trend().curve().size() - 1);
    Map<Double, Long> points = new TreeMap<>();
    for (int i = 0; i < suspect.trend().curve().size(); i++) {
      points.put(
          time(run, suspect.detection().foundAt() * i / steps, zone),
          suspect.trend().curve().get(i));
    }
    String unit = suspect.liveBytes() < 0 ? "samples" : "bytes";
    return chart(unit, points.keySet(), series("Live", points.values(), Long::longValue));
  }

  private static Object chart(String unit, Collection<Double> x, Object... series) {
    return new Json()
        .put("unit", unit)
        .put("x", List.copyOf(x))
        .put("series", List.of(series))
        .members();
  }

  private static <T> Object series(String label, Collection<T> points, ToLongFunction<T> value) {
    List<Long> values = points.stream().map(value::applyAsLong).toList();
    return new Json().put("label", label).put("values", values).members();
  }

  private static double time(Run run, long sampled, ZoneOffset zone) {
    return (double) run.timeline().epochMillis(sampled) / 1000 + zone.getTotalSeconds();
  }
}
