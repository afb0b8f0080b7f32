package dev.linger.analyzer.dump;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.model.HeapDump;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.heap.walk.Frontier;
import dev.linger.events.heap.walk.Questions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DumpSearchTest {
  private static final String ORDERS = "shop.Shop.ORDERS";

  /** With 8-byte ids: an order, its name with the bytes of that, and its lines. */
  private static final int ORDER_BYTES = 24 + 16 + 32 + 104;

  private static HeapReport read(byte[] dump) throws IOException {
    Path file = Files.write(Files.createTempFile("test", ".hprof"), dump);
    try {
      return DumpSearch.of(file, Questions.asked("Order", 2), (activity, share) -> {});
    } finally {
      Files.delete(file);
    }
  }

  private static List<Holder> holders(HeapReport heap) {
    return heap.report().leading().holders();
  }

  private static byte[] gzipInBlocks(byte[] plain, int block) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int at = 0; at < plain.length; at += block) {
      try (GZIPOutputStream member = new GZIPOutputStream(all)) {
        member.write(plain, at, Math.min(block, plain.length - at));
      }
    }
    return all.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void sizesAreThoseInTheJvmAndGarbageIsLeftOut(int idSize) throws IOException {
    WrittenDump dump = WrittenDump.shop(idSize, 100);
    dump.instance("shop/Order", 0, dump.byteArray(new byte[50_000]));

    HeapReport heap = read(dump.whole());

    Holder largest = holders(heap).get(0);
    assertThat(largest.name()).isEqualTo(ORDERS);
    assertThat(largest.liveBytes())
        .isEqualTo(416 + 100 * (idSize == 8 ? ORDER_BYTES : 16 + 16 + 24 + 96));
    assertThat(largest.entries()).isEqualTo(100);
    assertThat(largest.accuracy()).isEqualTo(Holder.Accuracy.COUNTED);
    assertThat(heap.total().heapUsed() - heap.total().liveBytes()).isBetween(50_000L, 50_100L);
    HeapDump facts = heap.dump().orElseThrow();
    assertThat(facts.objects()).isEqualTo(403);
    assertThat(facts.objectsOfClass()).isEqualTo(101);
    assertThat(facts.layout()).isEqualTo(new HeapDump.Layout(idSize == 8 ? 12 : 8, 4, 8, 1));
    assertThat(facts.loss()).isEmpty();
  }

  @Test
  void segmentsAndGzipChangeNothing() throws IOException {
    WrittenDump dump = WrittenDump.shop(8, 100);
    List<Holder> plain = holders(read(dump.whole()));

    assertThat(holders(read(dump.inSegments(1)))).isEqualTo(plain);
    assertThat(holders(read(gzipInBlocks(dump.whole(), 1_000)))).isEqualTo(plain);
    assertThat(holders(read(gzipInBlocks(dump.whole(), 1 << 20)))).isEqualTo(plain);
  }

  @Test
  void aWeakReferenceHoldsNothingAndASoftOneOnlyWhatNothingElseDoes() throws IOException {
    WrittenDump dump = new WrittenDump(8);
    long shared = dump.byteArray(new byte[3_000]);
    dump.statics(
        "A", "WEAK", dump.instance("java/lang/ref/WeakReference", dump.byteArray(new byte[9_000])));
    dump.statics(
        "B", "SOFT", dump.instance("java/lang/ref/SoftReference", dump.byteArray(new byte[5_000])));
    dump.statics("C", "ALSO_SOFT", dump.instance("java/lang/ref/SoftReference", shared));
    dump.thread("worker", shared, "java/lang/OutOfMemoryError.<init>", "A.grow", "A.run");

    HeapReport heap = read(dump.whole());

    assertThat(holders(heap).subList(0, 2))
        .map(holder -> holder.name() + " " + holder.liveBytes() + " " + holder.path().soft())
        .containsExactly(
            "B.SOFT 5016 true", "local byte[] in A.run of thread \"worker\" 3016 false");
    assertThat(heap.dump().orElseThrow().outOfMemory())
        .contains(new HeapDump.FailedThread("worker", List.of("A.grow:7", "A.run:7")));
  }

  @Test
  void moreObjectsThanAFrontierHoldsCanWaitAtOnce() throws IOException {
    WrittenDump dump = new WrittenDump(4);
    long[] cache = new long[Frontier.LARGEST + 1_000];
    Arrays.setAll(
        cache, i -> dump.instance("java/lang/ref/SoftReference", dump.byteArray(new byte[20])));
    long array = dump.reserve(12 + 4 * cache.length);
    dump.array(array, cache);
    dump.statics("A", "CACHE", array);

    Holder softly = holders(read(dump.whole())).get(0);

    assertThat(softly.path().soft()).isTrue();
    assertThat(softly.objects()).isEqualTo(cache.length);
    assertThat(softly.accuracy()).isEqualTo(Holder.Accuracy.COUNTED);
  }

  @Test
  void objectsWhoseHolderWasCutOffAreStillCounted() throws IOException {
    HeapReport heap = read(WrittenDump.shop(8, 100).withOpenSegment(1));

    Holder largest = holders(heap).get(0);
    assertThat(largest.name()).isEqualTo("shop.Order objects whose holder is not in the dump");
    assertThat(largest.liveBytes()).isEqualTo(100 * ORDER_BYTES);
    assertThat(largest.accuracy()).isEqualTo(Holder.Accuracy.AT_LEAST);
    assertThat(heap.dump().orElseThrow().loss().orElseThrow().cutOff()).isTrue();
  }

  @Test
  void theShareOfMissingReferencesIsGiven() throws IOException {
    WrittenDump dump = new WrittenDump(8);
    long array = dump.reserve(32);
    dump.statics("A", "ALL", array);
    dump.array(array, dump.byteArray(new byte[9]), 0x70000, 0x70100, 0x70200);
    byte[] whole = dump.whole();

    assertThat(read(Arrays.copyOf(whole, whole.length - 1)).dump().orElseThrow().loss())
        .contains(new HeapDump.Loss(true, 0, 0.75));
  }

  @Test
  void aGzipFileThatWasCutOffGivesWhatIsThere() throws IOException {
    byte[] packed = gzipInBlocks(WrittenDump.shop(8, 1_000).whole(), 1 << 20);

    HeapReport heap = read(Arrays.copyOf(packed, packed.length / 2));

    assertThat(heap.dump().orElseThrow().objects()).isBetween(1_000L, 3_000L);
    assertThat(heap.total().complete()).isFalse();
  }

  @Test
  void aLengthThatNoFileCouldHoldCostsOnlyItsSegment() throws IOException {
    WrittenDump dump = WrittenDump.shop(8, 100);
    dump.raw((byte) 0x23, dump.reserve(8), 0, -1, (byte) 11);

    HeapReport heap = read(dump.inSegments(1));

    assertThat(holders(heap).get(0).name()).isEqualTo(ORDERS);
    assertThat(heap.dump().orElseThrow().loss()).contains(new HeapDump.Loss(false, 18, 0));
  }

  @Test
  void aCycleOfSuperclassesIsRefused() {
    WrittenDump dump = WrittenDump.shop(8, 1);
    dump.define("A", "B");
    dump.define("B", "A");

    assertThatThrownBy(() -> read(dump.whole()))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("superclasses");
  }

  @Property(tries = 60, seed = "1")
  void aDumpThatIsCutAnywhereNeverPassesForWholeOrForLarger(
      @ForAll @IntRange(max = 6_000) int length) throws IOException {
    byte[] whole = WrittenDump.shop(8, 30).whole();
    try {
      HeapTotal total = read(Arrays.copyOf(whole, length)).total();

      assertThat(total.complete()).isFalse();
      assertThat(total.liveBytes()).isLessThan(read(whole).total().liveBytes());
    } catch (Refusal e) {
      assertThat(e).hasMessageContaining("cut off");
      assertThat(length).isLessThan(1_800);
    }
  }

  @Property(tries = 150, seed = "1")
  void damageGivesAnAnswerOrOneLine(
      @ForAll @Size(min = 1, max = 4) List<@IntRange(max = 1 << 20) Integer> changes)
      throws IOException {
    WrittenDump dump = WrittenDump.shop(4, 5);
    dump.thread("main", 0x10000, "shop/Shop.main");
    byte[] bytes = dump.whole();
    changes.forEach(change -> bytes[(change >> 8) % bytes.length] = change.byteValue());
    try {
      assertThat(read(bytes).total().liveBytes()).isLessThan(10_000);
    } catch (Refusal e) {
      assertThat(e.getMessage()).containsPattern("\\.hprof: it (is|was|has) ");
    }
  }
}
