package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Generation;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The numbers behind the HTML report's charts and flame graph, as JSON. Times are in seconds. */
final class Charts {
  private Charts() {}

  static String of(Report report, List<Finding> findings) {
    Instance jvm = report.leading();
    Map<String, Object> charts = new LinkedHashMap<>();
    for (int i = 0; i < findings.size(); i++) {
      charts.put("suspect-" + i, curve(findings.get(i).suspect()));
    }
    List<Generation> generations = jvm.generations();
    List<Double> times = generations.stream().map(g -> seconds(g.time())).toList();
    charts.put(
        "heap",
        chart(
            "bytes",
            times,
            series("After collection", generations, Generation::heapAfterCollection),
            series("Sampled", generations, Generation::sampledHeap),
            series("Metaspace", generations, Generation::metaspace)));
    charts.put(
        "native",
        chart(
            "bytes",
            times,
            series("Resident", generations, Generation::resident),
            series("Tracked", generations, Generation::nativeBytes),
            series("Unexplained", generations, Generation::unexplained)));
    List<Double> ages =
        IntStream.range(0, Instance.AGE_BANDS)
            .mapToObj(i -> seconds(jvm.run().elapsed()) * (i + 0.5) / Instance.AGE_BANDS)
            .toList();
    String unit = jvm.sampler() == Instance.Sampler.JDK ? "samples" : "bytes";
    charts.put("ages", chart(unit, ages, series("Live", jvm.ages(), Long::longValue)));
    return new Json().put("charts", charts).put("flame", flame(report)).compact();
  }

  private static Object curve(Suspect suspect) {
    int steps = Math.max(1, suspect.curve().size() - 1);
    List<Double> times =
        IntStream.range(0, suspect.curve().size())
            .mapToObj(i -> seconds(suspect.foundAt()) * i / steps)
            .toList();
    String unit = suspect.liveBytes() < 0 ? "samples" : "bytes";
    return chart(unit, times, series("Live", suspect.curve(), Long::longValue));
  }

  private static Object chart(String unit, List<Double> x, Object... series) {
    return new Json().put("unit", unit).put("x", x).put("series", List.of(series)).members();
  }

  private static <T> Object series(String label, List<T> points, ToLongFunction<T> value) {
    List<Long> values = points.stream().map(value::applyAsLong).toList();
    return new Json().put("label", label).put("values", values).members();
  }

  /** Stacks as indexes into one table of names, since most frames come many times. */
  private static Object flame(Report report) {
    Set<Site> leaking =
        report.suspects().stream().map(f -> f.suspect().site()).collect(Collectors.toSet());
    Map<String, Integer> names = new LinkedHashMap<>();
    List<Object> stacks = new ArrayList<>();
    for (LiveSite site : report.sites()) {
      List<Integer> frames =
          Collapsed.frames(site.site()).stream()
              .map(frame -> names.computeIfAbsent(frame, name -> names.size()))
              .toList();
      stacks.add(
          new Json()
              .put("frames", frames)
              .put("value", Collapsed.value(report, site))
              .put("suspect", leaking.contains(site.site()))
              .members());
    }
    return new Json()
        .put("unit", report.hasSizes() ? "bytes" : "samples")
        .put("names", names.keySet().stream().map(Ink::inert).toList())
        .put("platform", names.keySet().stream().map(Site::isPlatform).toList())
        .put("stacks", stacks)
        .members();
  }

  private static double seconds(long millis) {
    return (double) millis / 1000;
  }
}
