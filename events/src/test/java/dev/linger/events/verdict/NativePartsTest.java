package dev.linger.events.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Category;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NativePartsTest {
  private static final List<Sample> SOCKETS =
      samples(
          Category.DESCRIPTOR,
          "socket",
          256,
          "libnio.so!socket0",
          "sun.nio.ch.Net.socket0",
          "com.shop.Probe.ping:5");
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
            null));
  }

  @Test
  void descriptorsAndTheMemoryOfTheSameCodeAreOneLeakThatIsNamedAfterTheDescriptors() {
    List<Sample> both = Stream.concat(BLOCKS.stream(), SOCKETS.stream()).toList();

    assertThat(NativeParts.leakTogether(BLOCKS, SOCKETS)).isTrue();
    assertThat(NativeParts.site(both)).contains(SOCKETS.get(0).site());
    assertThat(NativeParts.count(both)).isEqualTo(30);
    assertThat(NativeParts.library(both)).isEqualTo("libtls.so");
  }

  @Test
  void otherCodesMemoryIsAnotherLeakAndSoAreTwoKindsOfMemory() {
    List<Sample> elsewhere = samples(Category.HEAP, "byte[]", 1_000, "com.shop.Cart.add:1");
    List<Sample> beside = samples(Category.HEAP, "byte[]", 1_000, "com.shop.Probe.ping:7");

    assertThat(NativeParts.leakTogether(SOCKETS, elsewhere)).isFalse();
    assertThat(NativeParts.leakTogether(BLOCKS, beside)).isFalse();
  }

  @Test
  void descriptorsAreJudgedByTheirNumberWhateverTheFloorInBytes() {
    assertThat(NativeParts.floor(SOCKETS, 1e9)).isEqualTo(100 * 256);
    assertThat(NativeParts.floor(BLOCKS, 1e9)).isEqualTo(1e9);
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
