package dev.linger.it.catalog;

import dev.linger.it.harness.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a report must say of one leak.
 *
 * @param category empty if any will do
 * @param madeAt text in one frame of the stack
 * @param heldBy text in one step of the path; empty if no Java object holds the memory
 * @param growingShare the part of the run during which it grows
 * @param cause the id of the known cause; empty if none may match
 */
public record KnownLeak(
    String kind,
    String category,
    String madeAt,
    String heldBy,
    double leastBytes,
    double mostBytes,
    double growingShare,
    String cause) {
  private static final double SIZE_TOLERANCE = 0.25;
  private static final double RATE_TOLERANCE = 1.5;

  static KnownLeak heap(double megabytes, String madeAt, String heldBy) {
    return about("heap", megabytes, madeAt, heldBy);
  }

  static KnownLeak offHeap(double megabytes, String madeAt, String heldBy) {
    return about("native", megabytes, madeAt, heldBy);
  }

  private static KnownLeak about(String kind, double megabytes, String madeAt, String heldBy) {
    double bytes = megabytes * 1e6;
    return new KnownLeak(
        kind,
        "",
        madeAt,
        heldBy,
        bytes * (1 - SIZE_TOLERANCE),
        bytes * (1 + SIZE_TOLERANCE),
        1,
        "");
  }

  KnownLeak in(String name) {
    return new KnownLeak(kind, name, madeAt, heldBy, leastBytes, mostBytes, growingShare, cause);
  }

  KnownLeak growingFor(double share) {
    return new KnownLeak(kind, category, madeAt, heldBy, leastBytes, mostBytes, share, cause);
  }

  KnownLeak because(String id) {
    return new KnownLeak(kind, category, madeAt, heldBy, leastBytes, mostBytes, growingShare, id);
  }

  /** What is wrong with a suspect as a description of this leak. */
  List<String> faultsOf(Report.Entry suspect, Duration work) {
    List<String> faults = new ArrayList<>();
    if (!suspect.kind().equals(kind)) {
      faults.add("kind is not " + kind);
    }
    if (!category.isEmpty() && !suspect.json().required("category").asText().equals(category)) {
      faults.add("category is not " + category);
    }
    if (!suspect.madeAt(madeAt)) {
      faults.add("stack lacks " + madeAt);
    }
    if (!heldBy.isEmpty() && !suspect.heldBy(heldBy)) {
      faults.add("path lacks " + heldBy);
    }
    String matched = suspect.json().required("knownCause").asText("");
    if (!matched.equals(cause)) {
      faults.add("the known cause is '" + matched + "', not '" + cause + "'");
    }
    outside("size", (double) suspect.liveBytes(), leastBytes, mostBytes).ifPresent(faults::add);
    double seconds = growingShare * (double) work.toMillis() / 1000;
    outside(
            "growth per second",
            suspect.growthBytesPerSecond(),
            leastBytes / seconds / RATE_TOLERANCE,
            mostBytes / seconds * RATE_TOLERANCE)
        .ifPresent(faults::add);
    return faults;
  }

  private static Optional<String> outside(String what, double bytes, double least, double most) {
    return bytes >= least && bytes <= most
        ? Optional.empty()
        : Optional.of(
            "%s is %.1f MB, not %.1f to %.1f"
                .formatted(what, bytes / 1e6, least / 1e6, most / 1e6));
  }
}
