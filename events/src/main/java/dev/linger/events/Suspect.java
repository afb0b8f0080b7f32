package dev.linger.events;

import java.util.ArrayList;
import java.util.List;
import jdk.jfr.DataAmount;
import jdk.jfr.Frequency;
import jdk.jfr.Label;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/**
 * One leak. A figure that is not known is {@code -1}.
 *
 * @param site the site of its largest part
 * @param fingerprint the same across runs and changed line numbers
 * @param lowerBound whether sampling was switched off for a part of the run
 * @param growingSince where the span that shows the growth starts
 * @param curve live bytes at even steps from the start of sampling to {@code foundAt}
 * @param withdrawn whether a later look at the running program no longer showed it
 * @param holder the one reference to look at: a {@linkplain Step#name step} of the path, its root,
 *     or empty
 * @param retainedBytes what cutting the holder and those of {@code alsoHeldBy} would free, on the
 *     heap and in metaspace
 * @param entries the size of the collection that the holder refers to
 * @param sites its largest sites, largest first, with their live bytes in {@code siteBytes}
 * @param parts its holders, the largest first, if it has more than one
 */
public record Suspect(
    @Label("Site") Site site,
    @Label("Path") @Nullable RootPath path,
    @Label("Fingerprint") String fingerprint,
    @Label("Live Bytes") @DataAmount long liveBytes,
    @Label("Live Bytes, Low") @DataAmount long liveBytesLow,
    @Label("Live Bytes, High") @DataAmount long liveBytesHigh,
    @Label("Reserved Bytes") @DataAmount long reservedBytes,
    @Label("Lower Bound") boolean lowerBound,
    @Label("Growth") @DataAmount @Frequency long growthBytesPerSecond,
    @Label("Time Until Full") @Timespan(Timespan.SECONDS) long secondsUntilFull,
    @Label("What Fills") String limit,
    @Label("Class Loaders") long loaders,
    @Label("Classes") long classes,
    @Label("Metaspace") @DataAmount long metaspaceBytes,
    @Label("Growing Since") @Timespan(Timespan.MILLISECONDS) long growingSince,
    @Label("Found After") @Timespan(Timespan.MILLISECONDS) long foundAt,
    @Label("Found By") Run.Trigger foundBy,
    @Label("Evidence") List<String> evidence,
    @Label("Curve") List<Long> curve,
    @Label("Withdrawn") boolean withdrawn,
    @Label("Holder") String holder,
    @Label("Also Held By") List<RootPath> alsoHeldBy,
    @Label("Retained Bytes") @DataAmount long retainedBytes,
    @Label("Count") long count,
    @Label("Library") String library,
    @Label("Entries") long entries,
    @Label("Sites") List<Site> sites,
    @Label("Bytes by Site") List<Long> siteBytes,
    @Label("Parts") List<Part> parts) {

  /** The names of its holder and then of its parts' holders, among which the first comes again. */
  public List<String> holders() {
    List<String> names = new ArrayList<>(List.of(holder));
    for (Part part : parts) {
      names.add(part.holder());
    }
    return names;
  }

  public Suspect withdraw() {
    return new Suspect(
        site,
        path,
        fingerprint,
        liveBytes,
        liveBytesLow,
        liveBytesHigh,
        reservedBytes,
        lowerBound,
        growthBytesPerSecond,
        secondsUntilFull,
        limit,
        loaders,
        classes,
        metaspaceBytes,
        growingSince,
        foundAt,
        foundBy,
        evidence,
        curve,
        true,
        holder,
        alsoHeldBy,
        retainedBytes,
        count,
        library,
        entries,
        sites,
        siteBytes,
        parts);
  }
}
