package dev.linger.events;

import static dev.linger.events.Emission.UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import jdk.jfr.DataAmount;
import jdk.jfr.Frequency;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/**
 * One leak. A figure that is not known is {@code -1}.
 *
 * @param fingerprint the same across runs and changed line numbers
 */
public record Suspect(
    @Label("Fingerprint") String fingerprint,
    Origin origin,
    HeldBy heldBy,
    Size size,
    Trend trend,
    Metaspace metaspace,
    Detection detection) {

  public Site site() {
    return origin.site();
  }

  public String holder() {
    return heldBy.holder();
  }

  public @Nullable RootPath path() {
    return heldBy.path();
  }

  public long liveBytes() {
    return size.liveBytes();
  }

  /** The names of its holder and then of its parts' holders, among which the first comes again. */
  public List<String> holders() {
    List<String> names = new ArrayList<>(List.of(holder()));
    for (Part part : heldBy.parts()) {
      names.add(part.holder());
    }
    return names;
  }

  public Suspect withdraw() {
    Detection withdrawn =
        new Detection(detection.foundAt(), detection.foundBy(), detection.evidence(), true);
    return new Suspect(fingerprint, origin, heldBy, size, trend, metaspace, withdrawn);
  }

  /**
   * Where its memory is allocated.
   *
   * @param site the site of its largest part
   * @param sites its largest sites, largest first, with their live bytes in {@code siteBytes}
   */
  public record Origin(
      @Label("Site") Site site,
      @Label("Library") String library,
      @Label("Sites") List<Site> sites,
      @Label("Bytes by Site") List<Long> siteBytes) {}

  /**
   * What keeps its memory.
   *
   * @param holder the one reference to look at: a {@linkplain Step#name step} of the path, its
   *     root, or empty
   * @param entries the size of the collection that the holder refers to
   * @param retainedBytes what cutting the holder and those of {@code alsoHeldBy} would free, on the
   *     heap and in metaspace
   * @param parts its holders, the largest first, if it has more than one
   */
  public record HeldBy(
      @Label("Holder") String holder,
      @Label("Path") @Nullable RootPath path,
      @Label("Entries") long entries,
      @Label("Also Held By") List<RootPath> alsoHeldBy,
      @Label("Retained Bytes") @DataAmount long retainedBytes,
      @Label("Parts") List<Part> parts) {

    /** One of which nothing else is known. */
    public static HeldBy only(String holder, @Nullable RootPath path) {
      return new HeldBy(holder, path, UNKNOWN, List.of(), UNKNOWN, List.of());
    }
  }

  /**
   * How large it is, with a 95% interval.
   *
   * @param lowerBound whether sampling was switched off for a part of the run
   * @param count its descriptors or classes
   */
  public record Size(
      @Label("Live Bytes") @DataAmount long liveBytes,
      @Name("liveBytesLow") @Label("Live Bytes, Low") @DataAmount long low,
      @Name("liveBytesHigh") @Label("Live Bytes, High") @DataAmount long high,
      @Label("Reserved Bytes") @DataAmount long reservedBytes,
      @Label("Lower Bound") boolean lowerBound,
      @Label("Count") long count) {}

  /**
   * How it grows.
   *
   * @param since where the span that shows the growth starts
   * @param curve live bytes at even steps from the start of sampling until it was found
   */
  public record Trend(
      @Name("growthBytesPerSecond") @Label("Growth") @DataAmount @Frequency long bytesPerSecond,
      @Name("growingSince") @Label("Growing Since") @Timespan(Timespan.MILLISECONDS) long since,
      @Label("Time Until Full") @Timespan(Timespan.SECONDS) long secondsUntilFull,
      @Label("What Fills") String limit,
      @Label("Curve") List<Long> curve) {}

  /** The class loaders and classes that it keeps alive. */
  public record Metaspace(
      @Label("Class Loaders") long loaders,
      @Label("Classes") long classes,
      @Name("metaspaceBytes") @Label("Metaspace") @DataAmount long bytes) {}

  /**
   * When and why it was called a leak.
   *
   * @param withdrawn whether a later look at the running program no longer showed it
   */
  public record Detection(
      @Label("Found After") @Timespan(Timespan.MILLISECONDS) long foundAt,
      @Label("Found By") Run.Trigger foundBy,
      @Label("Evidence") List<String> evidence,
      @Label("Withdrawn") boolean withdrawn) {}
}
