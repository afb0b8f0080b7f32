package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Drops a holder that a search has found, in a heap that takes long to mark, and collects. */
public final class DroppedHolder {
  private static final int NODES = 8_000_000;
  private static final int MOST_COLLECTIONS = 12;
  private static final List<Cache> CACHES = new ArrayList<>();
  private static final List<Node> LIVE = new ArrayList<>();

  private record Node(Node next) {}

  private record Cache(List<byte[]> pages) {}

  private DroppedHolder() {}

  public static void main(String[] arguments) throws InterruptedException {
    CACHES.add(new Cache(new ArrayList<>(List.of(new byte[4 << 20]))));
    WeakReference<Cache> dropped = new WeakReference<>(CACHES.get(0));
    LeakProfiler.dump(Path.of("found.jfr"));
    Node chain = null;
    for (int i = 0; i < NODES; i++) {
      chain = new Node(chain);
    }
    LIVE.add(chain);
    // The first searches pass, and the counting begins.
    Thread.sleep(6_000);
    CACHES.clear();
    for (int i = 0; i < MOST_COLLECTIONS && !dropped.refersTo(null); i++) {
      System.gc();
    }
    System.out.println("freed=" + dropped.refersTo(null));
    Runtime.getRuntime().halt(0);
  }
}
