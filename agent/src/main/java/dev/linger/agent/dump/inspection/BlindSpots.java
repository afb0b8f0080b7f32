package dev.linger.agent.dump.inspection;

import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.offheap.NativeTracker;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.source.AllocationSource;
import dev.linger.events.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What an emission cannot show, in words. */
final class BlindSpots {
  private BlindSpots() {}

  static List<String> of(
      Profile profile,
      Instrumenter.Coverage coverage,
      Run.Search search,
      AllocationSource.Status source,
      boolean attached) {
    List<String> spots = new ArrayList<>();
    if (attached) {
      spots.add("Linger was attached to a running JVM. Older memory has no samples.");
    }
    if (coverage.failed() > 0) {
      spots.add(
          "Classes that could not be instrumented: "
              + coverage.failed()
              + ", the last being "
              + coverage.lastFailure()
              + ".");
    }
    if (!profile.options().include().isEmpty() || !profile.options().exclude().isEmpty()) {
      spots.add("Allocations in classes left out by include or exclude are not seen.");
    }
    spots.addAll(source.blindSpots());
    switch (search) {
      case OFF -> spots.add("There was no search for paths to GC roots.");
      case OUT_OF_TIME ->
          spots.add("The search for paths to GC roots was cut short by the cutoff.");
      case OUT_OF_SPACE ->
          spots.add("The search for paths to GC roots was cut short by its memory limit.");
      case INCOMPLETE ->
          spots.add(
              "The search for paths to GC roots lacks the locals of some threads: one short pause could not list them all.");
      case COMPLETE -> {}
    }
    profile
        .tracker()
        .map(NativeTracker::reason)
        .orElse(Optional.of("native=off"))
        .ifPresent(reason -> spots.add("Native memory is not tracked: " + reason + "."));
    for (String gap : profile.tracker().map(NativeTracker::gaps).orElse(List.of())) {
      spots.add((gap.startsWith("malloc") ? gap : capitalised(gap)) + ".");
    }
    return spots;
  }

  private static String capitalised(String words) {
    return Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }
}
