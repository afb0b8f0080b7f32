package dev.linger.it.catalog;

import static dev.linger.it.catalog.KnownLeak.heap;
import static dev.linger.it.catalog.KnownLeak.offHeap;

import dev.linger.programs.healthy.FilledCache;
import dev.linger.programs.healthy.LogRing;
import dev.linger.programs.healthy.LruCache;
import dev.linger.programs.healthy.PromotedGarbage;
import dev.linger.programs.healthy.RecycledBuffers;
import dev.linger.programs.healthy.ReleasedBatches;
import dev.linger.programs.healthy.Reservoirs;
import dev.linger.programs.healthy.SoftCache;
import dev.linger.programs.healthy.StartupData;
import dev.linger.programs.healthy.TtlCache;
import dev.linger.programs.heap.AuditTrail;
import dev.linger.programs.heap.Backlog;
import dev.linger.programs.heap.CancelledTimeouts;
import dev.linger.programs.heap.ClearedAtExit;
import dev.linger.programs.heap.FailedImports;
import dev.linger.programs.heap.IdentityKeys;
import dev.linger.programs.heap.LateOutage;
import dev.linger.programs.heap.Listeners;
import dev.linger.programs.heap.MainLocal;
import dev.linger.programs.heap.Outbox;
import dev.linger.programs.heap.PooledWarnings;
import dev.linger.programs.heap.Redeploys;
import dev.linger.programs.heap.Registries;
import dev.linger.programs.heap.Sessions;
import dev.linger.programs.heap.ShutdownRace;
import dev.linger.programs.heap.TopicTree;
import dev.linger.programs.heap.TraceContext;
import dev.linger.programs.heap.Transcript;
import dev.linger.programs.heap.TwoLeaks;
import dev.linger.programs.heap.UnboundedCache;
import dev.linger.programs.heap.UndoChain;
import dev.linger.programs.heap.WeakParsers;
import dev.linger.programs.heap.WebShop;
import dev.linger.programs.heap.WorkerLocal;
import dev.linger.programs.offheap.Accessors;
import dev.linger.programs.offheap.Arenas;
import dev.linger.programs.offheap.CleanedMemory;
import dev.linger.programs.offheap.Compressors;
import dev.linger.programs.offheap.DirectBuffers;
import dev.linger.programs.offheap.FolderScans;
import dev.linger.programs.offheap.ForgottenPools;
import dev.linger.programs.offheap.Formulas;
import dev.linger.programs.offheap.HealthChecks;
import dev.linger.programs.offheap.Indexer;
import dev.linger.programs.offheap.JnaStrings;
import dev.linger.programs.offheap.MappedSegments;
import dev.linger.programs.offheap.NativeCache;
import dev.linger.programs.offheap.NettyBuffers;
import dev.linger.programs.offheap.PinnedSlabs;
import dev.linger.programs.offheap.RemoteStubs;
import dev.linger.programs.offheap.ShrunkBuffers;
import dev.linger.programs.offheap.SqliteStatements;
import dev.linger.programs.offheap.Textures;
import dev.linger.programs.offheap.UnsafeBlocks;
import dev.linger.programs.offheap.ZstdStreams;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Every case. Sizes are what a program has leaked by its end, in millions of bytes. */
public final class Catalog {
  private Catalog() {}

  public static List<Case> all() {
    Stream<Case> leakingAndFixed =
        Stream.of(heapLeaks(), nativeLeaks(), libraryLeaks(), classLeaks(), nettyLeaks())
            .flatMap(List::stream)
            .flatMap(leaking -> Stream.of(leaking, leaking.fixed()));
    return Stream.concat(leakingAndFixed, healthy().stream()).toList();
  }

  public static Case named(String name) {
    return all().stream()
        .filter(candidate -> candidate.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no case is named " + name));
  }

  public static List<Case> heapLeaks() {
    return List.of(
        Case.of(IdentityKeys.class, heap(23, "IdentityKeys.quote", "IdentityKeys.PRICES")),
        Case.of(FailedImports.class, heap(27, "FailedImports.parse", "FailedImports.TO_RETRY"))
            .using("jackson-*"),
        Case.of(AuditTrail.class, heap(5.4, "AuditTrail.audit", "AuditTrail.TRAIL")),
        Case.of(
            LateOutage.class, heap(24, "LateOutage.compose", "LateOutage.UNSENT").growingFor(0.5)),
        Case.of(
            TwoLeaks.class,
            heap(24, "TwoLeaks.render", "TwoLeaks.THUMBNAILS"),
            heap(12, "TwoLeaks.search", "TwoLeaks.QUERIES")),
        Case.of(Registries.class, heap(18, "Registries.openChannel", "Registries.AUDIT")),
        Case.of(
            TraceContext.class,
            heap(24, "TraceContext.handle", "threadLocals").because("thread-local-in-pool")),
        Case.of(
                Redeploys.class,
                heap(26, "Redeploys.deploy", "jmx.mbeanserver").because("unregistered-mbeans"))
            .using("jackson-core"),
        Case.of(WorkerLocal.class, heap(24, "WorkerLocal.decode", "WorkerLocal.consume")),
        Case.of(MainLocal.class, heap(30, "MainLocal.simulate", "MainLocal.")),
        Case.of(ClearedAtExit.class, heap(24, "ClearedAtExit.connect", "ClearedAtExit.CHANNELS")),
        Case.of(Listeners.class, heap(24, "Listeners.openView", "Listeners.ON_THEME_CHANGE")),
        Case.of(Transcript.class, heap(27, "Transcript.note", "Transcript.LOG")),
        Case.of(Backlog.class, heap(25, "Backlog.submit", "Backlog.JOBS").because("queue-backlog")),
        Case.of(Sessions.class, heap(25, "Sessions.open", "Sessions.OPEN")),
        Case.of(UndoChain.class, heap(24, "UndoChain.edit", "UndoChain.latest")),
        Case.of(
                UnboundedCache.class,
                heap(25, "UnboundedCache.renderPage", "UnboundedCache.pages")
                    .because("unbounded-caffeine-cache"))
            .using("caffeine"),
        Case.of(Outbox.class, heap(24, "Outbox.publish", "org.h2.")).using("h2"),
        Case.of(
                WebShop.class,
                heap(25, "Storefront.doGet", "ManagerBase.sessions").because("http-sessions"))
            .using("tomcat-*"),
        Case.of(
            WeakParsers.class,
            heap(25, "WeakParsers.parse", "WeakParsers.BY_STREAM")
                .because("weak-map-with-live-keys")),
        Case.of(
            ShutdownRace.class,
            heap(24, "ShutdownRace.call", "ShutdownRace.SHUTDOWN").because("future-callbacks")),
        Case.of(TopicTree.class, heap(26, "TopicTree.subscribe", "TopicTree.ROOT")),
        Case.of(
            PooledWarnings.class,
            heap(24, "PooledWarnings.query", "PooledWarnings.IDLE")
                .because("chained-sql-warnings")),
        // Both a static field and the scheduler's thread lead to the queue.
        Case.of(
            CancelledTimeouts.class,
            heap(35, "CancelledTimeouts.startTimeout", "DelayedWorkQueue")
                .because("cancelled-scheduled-tasks")));
  }

  private static List<Case> nativeLeaks() {
    return List.of(
        Case.of(DirectBuffers.class, offHeap(30, "DirectBuffers.newBuffer", "DirectBuffers.SPARE")),
        Case.of(
            UnsafeBlocks.class,
            offHeap(30, "UnsafeBlocks.sortRecord", "").because("unfreed-unsafe-memory")),
        Case.of(Arenas.class, offHeap(30, "Arenas.decodeFrame", "").because("unclosed-arenas"))
            .since(21),
        Case.of(
            Compressors.class,
            offHeap(40, "Compressors.accept", "Compressors.BY_CONNECTION")
                .because("unended-zlib-streams")),
        Case.of(
            MappedSegments.class, offHeap(29, "MappedSegments.roll", "MappedSegments.SEGMENTS")),
        // 300 stacks. The JVM touches about 90 KB of each, most of it to check for overflow.
        Case.of(
            ForgottenPools.class,
            offHeap(27, "ForgottenPools.export", "")
                .in("thread-stack")
                .because("executors-never-shut-down")),
        Case.of(Textures.class, offHeap(30, "Textures.upload", "")),
        Case.of(PinnedSlabs.class, offHeap(31, "PinnedSlabs.carve", "PinnedSlabs.PEERS")));
  }

  private static List<Case> libraryLeaks() {
    return List.of(
        Case.of(
                SqliteStatements.class,
                offHeap(18.5, "SqliteStatements.findOrders", "")
                    .because("unclosed-native-statements")
                    .in("malloc"))
            .using("sqlite-jdbc"),
        Case.of(
                ZstdStreams.class,
                offHeap(30, "ZstdStreams.unpack", "").because("unclosed-zstd-streams").in("malloc"))
            .using("zstd-jni"),
        Case.of(JnaStrings.class, offHeap(24, "JnaStrings.describe", "").in("malloc")).using("jna"),
        Case.of(Indexer.class, offHeap(24, "libworkshop.so!", "").in("malloc")),
        // A descriptor counts 256 bytes.
        Case.of(
            HealthChecks.class,
            offHeap(0.154, "HealthChecks.probe", "").because("unclosed-sockets").in("descriptor")),
        Case.of(
            FolderScans.class,
            offHeap(10, "FolderScans.isEmpty", "")
                .because("unclosed-directory-streams")
                .in("descriptor")));
  }

  private static List<Case> classLeaks() {
    return List.of(
        Case.of(Accessors.class, heap(3.4, "Accessors.accessor", "").in("classes")),
        Case.of(
            RemoteStubs.class,
            heap(9.3, "RemoteStubs.stub", "").because("generated-classes").in("classes")),
        Case.of(Formulas.class, heap(4.5, "Formulas.compile", "Formulas.COMPILED").in("classes")));
  }

  private static List<Case> nettyLeaks() {
    Case netty =
        Case.of(
            NettyBuffers.class,
            offHeap(29, "NettyBuffers.reject", "").because("unreleased-netty-buffers"));
    List<Case> cases = new ArrayList<>();
    for (String pool : List.of("Pooled", "Adaptive")) {
      String type = "io.netty.buffer." + pool + "ByteBufAllocator";
      Case named = netty.variant(pool.toLowerCase(Locale.ROOT));
      if (pool.equals("Adaptive")) {
        // Where its chunks have cleaners, this pool gets back the buffers that are merely dropped.
        named = named.withFlag("-Dkeep=true");
      }
      Case plain = named.withFlag("-Dallocator=" + type);
      cases.add(plain.variant("4.1").using("netty41/*"));
      cases.add(plain.variant("4.2").using("netty-*"));
      // With native access, Netty calls malloc itself and bypasses Unsafe.
      cases.add(
          plain
              .variant("malloc")
              .using("netty-*")
              .withFlag("--enable-native-access=ALL-UNNAMED")
              .since(25));
      cases.add(
          named
              .variant("shaded")
              .using("grpc-netty-shaded")
              .withFlag("-Dallocator=io.grpc.netty.shaded." + type));
    }
    return cases;
  }

  private static List<Case> healthy() {
    return List.of(
        Case.of(StartupData.class),
        Case.of(FilledCache.class),
        Case.of(LruCache.class),
        Case.of(TtlCache.class).using("caffeine"),
        Case.of(ReleasedBatches.class),
        Case.of(SoftCache.class),
        Case.of(Reservoirs.class),
        Case.of(LogRing.class),
        Case.of(RecycledBuffers.class).using("jackson-core"),
        Case.of(NativeCache.class),
        Case.of(ShrunkBuffers.class),
        Case.of(CleanedMemory.class).using("jna"),
        Case.of(PromotedGarbage.class).withFlag("-XX:MaxTenuringThreshold=1").withFlag("-Xmn24m"));
  }
}
