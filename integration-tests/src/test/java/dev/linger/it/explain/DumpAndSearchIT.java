package dev.linger.it.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.catalog.Case;
import dev.linger.it.catalog.Catalog;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A dump is an exact check on the search of a running JVM, and the other way round. */
@Tag("slow")
class DumpAndSearchIT {
  @TempDir Path folder;

  static Stream<Arguments> heapLeaks() {
    return Jdk.all().stream()
        .flatMap(jdk -> Catalog.heapLeaks().stream().map(leak -> Arguments.of(jdk, leak)));
  }

  @ParameterizedTest
  @MethodSource("heapLeaks")
  void bothNameTheSameLargeHoldersWithTheSameSizes(Jdk jdk, Case leak) {
    Path dump = folder.resolve("heap.hprof");
    JsonNode live;
    try (Child child = leak.jvm(jdk).flags("-Dspeed=4", "-Dpause=true").in(folder).start()) {
      child.await("workMillis=");
      Dumps.of(jdk, child, dump);
      live = Dumps.heap(child.pid(), "gc=true");
    }
    Map<String, Long> dumped = largeHolders(Dumps.heap(dump));
    Map<String, Long> searched = largeHolders(live);

    assertThat(dumped).isNotEmpty().containsOnlyKeys(searched.keySet());
    dumped.forEach(
        (holder, bytes) ->
            assertThat(searched.get(holder)).as(holder).isCloseTo(bytes, withinPercentage(5)));
  }

  /** The smallest of the leaks has 5 MB. */
  private static Map<String, Long> largeHolders(JsonNode heap) {
    Map<String, Long> sizes = new TreeMap<>();
    heap.required("holders")
        .forEach(
            holder ->
                sizes.merge(
                    holder.required("holder").asText(),
                    holder.required("liveBytes").asLong(),
                    Long::sum));
    sizes.values().removeIf(bytes -> bytes < 4 << 20);
    return sizes;
  }
}
