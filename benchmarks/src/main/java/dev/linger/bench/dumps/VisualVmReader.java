package dev.linger.bench.dumps;

import java.io.File;
import java.io.IOException;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;

/** Finds the objects that hold most of a dump, with VisualVM's library. */
public final class VisualVmReader {
  private VisualVmReader() {}

  public static void main(String[] arguments) throws IOException {
    long start = System.nanoTime();
    Heap heap = HeapFactory.createHeap(new File(arguments[0]));
    // The first question about an instance builds the index.
    System.out.println("objects=" + heap.getSummary().getTotalLiveInstances());
    System.out.println("indexMillis=" + (System.nanoTime() - start) / 1_000_000);
    for (Instance large : heap.getBiggestObjectsByRetainedSize(10)) {
      System.out.println(large.getJavaClass().getName() + " " + large.getRetainedSize());
    }
  }
}
