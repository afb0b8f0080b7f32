package dev.linger.events.verdict.describe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Category;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class NativePartsTest {
  private static final List<Sample> BLOCKS =
      samples(
          Category.MALLOC,
          "libtls.so",
          40_000,
          "libtls.so!?",
          "org.tls.Jni.open",
          "com.shop.Probe.ping:6");

  /** Ten samples that each stand for three. */
  private static List<Sample> samples(Category category, String type, long size, String... stack) {
    Site site = new Site(category, type, List.of(stack));
    return Collections.nCopies(
        10,
        new Sample(
            site,
            size,
            3 * size,
            1,
            0,
            -1,
            "pool-1",
            0,
            -1,
            0,
            -1,
            false,
            Sample.Liveness.PROVEN,
            null,
            null,
            0));
  }

  @Test
  void onlyABlockWithoutAJavaStackHasItsThreadNamed() {
    assertThat(NativeParts.evidence(BLOCKS)).isEmpty();
    assertThat(NativeParts.evidence(samples(Category.MALLOC, "libdb.so", 8, "libdb.so!flush")))
        .singleElement()
        .asString()
        .contains("\"pool-1\"");
  }
}
