package dev.linger.agent.sampling;

import dev.linger.events.Distribution;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Histograms of sample sizes, lifetimes and the profiler's own operation times. */
public final class Distributions {
  /** The range is fixed, because a histogram that runs out of heap while it grows is corrupt. */
  private static final long HIGHEST = 1L << 36;

  private final Map<Measure, Histogram> histograms = new EnumMap<>(Measure.class);

  /** What is measured. */
  public enum Measure {
    SIZE("Sample size", "bytes"),
    LIFETIME("Sample lifetime", "ms"),
    COMPACTION("Compaction", "us"),
    OPERATION("Operation", "us"),
    SEARCH("Root search", "us");

    private final String label;
    private final String unit;

    Measure(String label, String unit) {
      this.label = label;
      this.unit = unit;
    }
  }

  public void record(Measure measure, long value) {
    histograms
        .computeIfAbsent(measure, key -> new Histogram(HIGHEST, 2))
        .recordValue(Math.max(0, Math.min(HIGHEST, value)));
  }

  public List<Distribution> snapshot() {
    List<Distribution> all = new ArrayList<>();
    histograms.forEach(
        (measure, histogram) -> {
          ByteBuffer buffer = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
          int length = histogram.encodeIntoCompressedByteBuffer(buffer);
          byte[] encoded = Arrays.copyOf(buffer.array(), length);
          all.add(
              new Distribution(
                  measure.label,
                  measure.unit,
                  histogram.getTotalCount(),
                  histogram.getValueAtPercentile(50),
                  histogram.getValueAtPercentile(99),
                  histogram.getMaxValue(),
                  Base64.getEncoder().encodeToString(encoded)));
        });
    return all;
  }
}
