package dev.linger.events.verdict.describe;

import dev.linger.events.Category;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.common.Fingerprint;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import dev.linger.events.verdict.common.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What descriptors and the blocks of native libraries add to the description of a leak. */
final class NativeParts {
  private NativeParts() {}

  /** The native library that allocated most of its blocks, or nothing. */
  static String library(List<Sample> live) {
    List<Sample> most =
        Samples.heaviest(Samples.only(live, Category.MALLOC), sample -> sample.site().type());
    return most.isEmpty() ? "" : most.get(0).site().type();
  }

  static List<String> evidence(List<Sample> live) {
    List<String> lines = new ArrayList<>();
    List<Sample> descriptors = Samples.only(live, Category.DESCRIPTOR);
    List<Sample> blocks = Samples.only(live, Category.MALLOC);
    if (!descriptors.isEmpty()) {
      Map<String, List<Sample>> kinds =
          new TreeMap<>(Lists.group(descriptors, s -> s.site().type()));
      lines.add(
          "Its open descriptors, by kind: "
              + String.join(
                  ", ",
                  Lists.map(
                      kinds.entrySet(),
                      kind -> kind.getKey() + " " + Samples.count(kind.getValue())))
              + ".");
    }
    if (!descriptors.isEmpty() && !blocks.isEmpty()) {
      lines.add(
          library(live)
              + " took "
              + Units.bytes(Estimate.of(blocks).bytes())
              + " from malloc along with them.");
    }
    List<Sample> largest = Samples.heaviest(blocks, Sample::site);
    if (!largest.isEmpty()
        && !Lists.any(largest.get(0).site().stack(), frame -> !Site.isNativeFrame(frame))) {
      String thread =
          Samples.heaviest(largest, sample -> Fingerprint.withoutNumbers(sample.thread()))
              .get(0)
              .thread();
      lines.add("It has no Java stack, and was allocated by the thread \"" + thread + "\".");
    }
    return lines;
  }
}
