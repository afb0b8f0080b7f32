package dev.linger.agent.dump.warmup;

import com.sun.management.GarbageCollectorMXBean;
import dev.linger.agent.host.PlatformBeans;
import dev.linger.agent.host.Referents;
import dev.linger.agent.recording.ChunkTypes;
import dev.linger.agent.sampling.Distributions;
import dev.linger.events.jfr.EventSchema;
import dev.linger.events.verdict.common.Units;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Initialises the JDK's classes that searches, verdicts and recordings need. One whose initialiser
 * runs out of memory is broken for good, for the application too, and so can be a lambda that is
 * linked then. Dumps come when the heap is nearly full. {@code WarmUpIT} names any that is missing
 * here.
 */
public final class JdkClasses {
  /** No release has all of them. */
  private static final List<String> NAMES =
      List.of(
          "com.sun.management.internal.GcInfoCompositeData",
          "java.lang.StackTraceElement$HashedModules",
          "java.lang.invoke.MethodHandles$1",
          "java.nio.file.StandardCopyOption",
          "java.time.temporal.ChronoUnit",
          "java.util.AbstractList$RandomAccessSpliterator",
          "java.util.BitSet",
          "java.util.ImmutableCollections$SubList",
          "java.util.StringJoiner",
          "java.util.TreeSet",
          "java.util.stream.Nodes",
          "java.util.stream.Nodes$FixedNodeBuilder",
          "java.util.zip.CRC32C",
          "jdk.internal.misc.Blocker",
          "jdk.internal.reflect.AccessorGenerator",
          "jdk.internal.reflect.ClassDefiner",
          "jdk.jfr.internal.JVM",
          "jdk.jfr.internal.PlatformRecorder",
          "jdk.jfr.internal.consumer.FileAccess");

  private JdkClasses() {}

  public static void initialise() {
    for (String name : NAMES) {
      try {
        Class.forName(name, true, null);
      } catch (ClassNotFoundException e) {
        // It belongs to another release.
      }
    }
    // Each of these needs many classes, which differ between releases.
    PlatformBeans.collectors().forEach(GarbageCollectorMXBean::getLastGcInfo);
    var unusedSchemas = EventSchema.all();
    var unusedTypes = ChunkTypes.metadata();
    var unusedText = Units.bytes(1234);
    var unusedTime = LocalDateTime.ofInstant(Instant.EPOCH, ZoneOffset.UTC);
    var unusedReferent = Referents.of(new WeakReference<>(NAMES));
    var unusedDomain = Object.class.getProtectionDomain();
    Distributions distributions = new Distributions();
    distributions.record(Distributions.Measure.SEARCH, 1);
    var unusedEncoding = distributions.snapshot();
  }
}
