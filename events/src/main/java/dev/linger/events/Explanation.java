package dev.linger.events;

import java.util.ArrayList;
import java.util.List;
import jdk.jfr.Label;

/**
 * What one search found out beyond sizes and paths. A search that only watches a healthy JVM makes
 * none.
 *
 * @param breakdowns one for each large holder
 * @param threads those that serve a large holder, and those of which many are alike
 * @param loaders the class loaders that the application has made, by class and by holder
 * @param buffers direct buffers by holder, whose bytes are those off the heap
 * @param instances the objects of the class that the user asked for, by path
 */
public record Explanation(
    @Label("Breakdowns") List<Breakdown> breakdowns,
    @Label("Threads") List<ThreadSet> threads,
    @Label("Class Loaders") List<Population> loaders,
    @Label("Direct Buffers") List<Population> buffers,
    @Label("Instances") List<Population> instances) {
  public static final Explanation NONE =
      new Explanation(List.of(), List.of(), List.of(), List.of(), List.of());

  /** The same without any of the application's data. */
  public Explanation withoutExamples() {
    List<Breakdown> clean = new ArrayList<>();
    for (Breakdown one : breakdowns) {
      clean.add(
          new Breakdown(
              one.holder(),
              one.path(),
              one.mainPath(),
              one.queue(),
              one.branches(),
              one.states(),
              List.of()));
    }
    return new Explanation(clean, threads, loaders, buffers, instances);
  }
}
