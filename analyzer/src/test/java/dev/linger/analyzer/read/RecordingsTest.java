package dev.linger.analyzer.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.analyzer.Recorded;
import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.verdict.judge.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Timestamp;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingsTest {
  private static byte[] leaking;
  private static byte[] healthy;

  @TempDir Path folder;

  @BeforeAll
  static void record(@TempDir Path scratch) throws IOException {
    leaking = Files.readAllBytes(Recorded.leaking("a").writeTo(scratch.resolve("a")));
    healthy = Files.readAllBytes(Recorded.healthy("b").writeTo(scratch.resolve("b")));
  }

  private Report read(String name, byte[] bytes) throws IOException {
    return Recordings.read(List.of(Files.write(folder.resolve(name), bytes)));
  }

  private void assertRefused(byte[] bytes, String cause) {
    assertThatThrownBy(() -> read("given.jfr", bytes))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("given.jfr", cause);
  }

  @Test
  void packedFilesGiveTheSameReportWhateverTheirNames() throws IOException {
    Report plain = read("plain.jfr", leaking);
    byte[] twoMembers =
        join(
            gzip(Arrays.copyOf(leaking, 5000)),
            gzip(Arrays.copyOfRange(leaking, 5000, leaking.length)));
    byte[] bundle =
        zip(Map.of("app.log", "started".getBytes(UTF_8), "dumps/A.JFR.GZ", gzip(leaking)));

    assertThat(plain.suspects()).hasSize(1);
    for (byte[] packed :
        List.of(gzip(leaking), twoMembers, zip(Map.of("a", leaking)), bundle, gzip(bundle))) {
      Report report = read("my copy (2).TXT", packed);
      assertThat(report.suspects().get(0).suspect()).isEqualTo(plain.suspects().get(0).suspect());
      assertThat(report.sites()).containsExactlyInAnyOrderElementsOf(plain.sites());
      assertThat(report.warnings()).isEmpty();
    }
  }

  @Test
  void aTruncatedFileYieldsItsWholeChunksAndAWarning() throws IOException {
    byte[] two = join(leaking, healthy);
    byte[] packed = gzip(two);
    byte[] zipped = zip(Map.of("a", two));

    for (byte[] cut :
        List.of(
            Arrays.copyOf(two, leaking.length + 10),
            Arrays.copyOf(two, two.length - 1),
            Arrays.copyOf(packed, packed.length - 500),
            Arrays.copyOf(zipped, zipped.length - 500))) {
      Report report = read("cut.jfr", cut);
      assertThat(report.verdict()).isEqualTo(Verdict.LEAK);
      assertThat(report.warnings())
          .first()
          .asString()
          .contains("cut.jfr", "cut short", "whole chunk");
    }
  }

  @Test
  @Timeout(60)
  void aChunkThatItsJvmNeverClosedIsReadAsFarAsItWasFlushed() throws IOException {
    byte[] open = leaking.clone();
    open[64] = 7;

    assertThat(read("open.jfr", open).verdict()).isEqualTo(Verdict.LEAK);
  }

  @Test
  void whatIsNoRecordingIsRefusedByNameAndCause() throws IOException {
    assertRefused(new byte[0], "empty");
    assertRefused("JAVA PROFILE 1.0.2\0".getBytes(UTF_8), "heap dump");
    assertRefused(gzip("JAVA PROFILE 1.0.2\0".getBytes(UTF_8)), "heap dump");
    assertRefused("hello".getBytes(UTF_8), "not a JFR recording");
    assertRefused(zip(Map.of("notes", new byte[10])), "holds no JFR recording");
    assertRefused(Arrays.copyOf(leaking, 1000), "cut short");
    assertThatThrownBy(() -> Recordings.read(List.of(folder.resolve("gone.jfr"))))
        .hasMessageContainingAll("gone.jfr", "no such file");
  }

  @Test
  void aRecordingWithoutSamplesGetsTheFlagsThatRecordThem() throws IOException {
    try (jdk.jfr.Recording recording = new jdk.jfr.Recording()) {
      recording.start();
      recording.dump(folder.resolve("bare"));
    }
    byte[] bare = Files.readAllBytes(folder.resolve("bare"));

    assertRefused(bare, "-javaagent:linger-agent.jar");
    assertRefused(bare, "-XX:StartFlightRecording");
  }

  @Test
  void inputPastALimitIsRefused() throws IOException {
    byte[] header = Arrays.copyOf(leaking, 68);
    ByteBuffer.wrap(header).putLong(8, 1L << 30);
    byte[] zeros = new byte[100 << 20];
    assertRefused(gzip(join(header, zeros)), "100 times its size");
    assertRefused(zip(Map.of("padding", zeros, "z.jfr", leaking)), "100 times its size");
    assertRefused(gzip(gzip(gzip(gzip(leaking)))), "nested deeper");

    ByteBuffer.wrap(header).putLong(8, Chunks.LARGEST_CHUNK + 1);
    assertRefused(header, "over the limit of 2.0 GB");
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void damageAnywhereGivesAReportOrARefusal() throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < 100; trial++) {
      byte[] damaged = leaking.clone();
      for (int i = 0; i < 10; i++) {
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      }
      try {
        assertThat(read("damaged.jfr", damaged).instances()).isNotEmpty();
      } catch (Refusal e) {
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -1, -68, 0xFFFF_FFFFL, Long.MIN_VALUE})
  void anEventWhoseSizeDoesNotLeadForwardIsRefused(long size) {
    byte[] damaged = leaking.clone();
    putNumber(ByteBuffer.wrap(damaged).position(68), size);

    assertRefused(damaged, "an event has an impossible size");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, Long.MAX_VALUE, -1_000_000_000, Long.MIN_VALUE})
  void aCheckpointThatDoesNotLeadToAnEarlierOneIsRefused(long link) {
    ByteBuffer damaged = ByteBuffer.wrap(leaking.clone());
    damaged.position((int) damaged.getLong(16));
    for (int fieldsEnded = 0; fieldsEnded < 4; ) {
      fieldsEnded += damaged.get() >= 0 ? 1 : 0;
    }
    putNumber(damaged, link);

    assertRefused(damaged.array(), "its checkpoints are out of order");
  }

  /** In the longest of JFR's encodings. */
  private static void putNumber(ByteBuffer into, long number) {
    for (int shift = 0; shift < 56; shift += 7) {
      into.put((byte) ((number >>> shift) | 0x80));
    }
    into.put((byte) (number >>> 56));
  }

  /** As an older JDK writes it, with no pid. */
  @Name("jdk.JVMInformation")
  static class OlderInformation extends Event {
    String jvmVersion = "OpenJDK 64-Bit Server VM (11.0.2+9) for linux-amd64";
    long jvmStartTime = 1_000;
  }

  @Name("linger.OldObject")
  static class Orphan extends Event {
    long emission = 7;
  }

  /** With none of the fields that a JDK may lack. */
  @Name("jdk.OldObjectSample")
  static class BareSample extends Event {
    @Timestamp long allocationTime = System.currentTimeMillis();
  }

  private byte[] jdkRecordingWith(Event event) throws IOException {
    try (jdk.jfr.Recording recording = new jdk.jfr.Recording()) {
      recording.start();
      event.commit();
      new BareSample().commit();
      recording.dump(folder.resolve("jdk"));
    }
    return Files.readAllBytes(folder.resolve("jdk"));
  }

  @Test
  void anOlderJdksRecordingIsNotDamaged() throws IOException {
    Report report = read("older.jfr", jdkRecordingWith(new OlderInformation()));

    assertThat(report.leading().run().jvm().name()).endsWith("(11.0.2+9)");
    assertThat(report.leading().run().jvm().pid()).isEqualTo(-1);
    assertThat(report.warnings()).isEmpty();
  }

  @Test
  void theJdksSamplesStandInForLingersDamagedOnesOnlyWithAWarning() throws IOException {
    Report report = read("torn.jfr", jdkRecordingWith(new Orphan()));

    assertThat(report.hasSizes()).isFalse();
    assertThat(report.warnings()).singleElement().asString().contains("torn.jfr", "damaged");
  }

  @Test
  void aFolderMergesItsJvmsAndCountsEachOnceAtItsLatestDump() throws IOException {
    Files.createDirectory(folder.resolve("pod"));
    Files.write(folder.resolve("pod/a.jfr"), leaking);
    Files.write(folder.resolve("a-copy.jfr.gz"), gzip(leaking));
    new Recorded("a", 30_000).writeTo(folder.resolve("z-earlier.jfr"));
    Files.write(folder.resolve("b.jfr"), healthy);
    Recorded.leaking("c").writeTo(folder.resolve("c.jfr"));
    Files.writeString(folder.resolve("app.log"), "started");
    Files.write(folder.resolve("empty.jfr"), new byte[0]);

    Report report = Recordings.read(List.of(folder));

    assertThat(report.instances())
        .extracting((Instance jvm) -> jvm.run().jvm().id())
        .containsExactly("a", "c", "b");
    assertThat(report.suspects()).hasSize(1);
    assertThat(report.suspects().get(0).instances()).hasSize(2);
    assertThat(report.suspects().get(0).suspect().liveBytes()).isEqualTo(80_000_000);
    assertThat(report.warnings()).singleElement().asString().contains("empty.jfr");
  }

  private static byte[] join(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Stream.of(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  private static byte[] zip(Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(packed)) {
      for (Map.Entry<String, byte[]> entry : new TreeMap<>(entries).entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return packed.toByteArray();
  }
}
