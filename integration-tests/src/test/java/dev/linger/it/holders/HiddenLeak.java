package dev.linger.it.holders;

import dev.linger.programs.Workload;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Leaks 5 MB a second behind a root that no field leads to. Takes the root and a JNI library. */
public final class HiddenLeak {
  private static volatile WeakReference<List<Object>> inbox;
  private static volatile Object latest;

  enum Root {
    PARKED_THREAD,
    VIRTUAL_THREADS,
    JNI,
    FINALIZER
  }

  private static final class Unfinished {
    @SuppressWarnings("UnusedVariable")
    private final long[] payload = payload();

    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    protected void finalize() {
      waitForEver(this);
    }
  }

  private HiddenLeak() {}

  private static native void keep(Object object);

  public static void main(String[] args) throws Exception {
    Root root = Root.valueOf(args[0]);
    if (root == Root.JNI) {
      System.load(args[1]);
    }
    Workload.daemon(HiddenLeak::serve).start();
    while (inbox == null) {
      Thread.onSpinWait();
    }
    new Workload("leak").run(step -> leak(root));
  }

  private static void leak(Root root) throws ReflectiveOperationException {
    if (root == Root.VIRTUAL_THREADS) {
      Runnable task = () -> waitForEver(payloads());
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
    } else if (root == Root.PARKED_THREAD) {
      inbox.get().addAll(payloads());
    } else if (root == Root.JNI) {
      // One reference for each payload would make this a test of how many fit into a timed pause.
      keep(payloads());
    } else {
      for (int i = 0; i < 100; i++) {
        latest = new Unfinished();
      }
    }
  }

  private static List<Object> payloads() {
    List<Object> payloads = new ArrayList<>();
    while (payloads.size() < 100) {
      payloads.add(payload());
    }
    return payloads;
  }

  private static long[] payload() {
    return new long[62];
  }

  private static void serve() {
    List<Object> received = new ArrayList<>();
    inbox = new WeakReference<>(received);
    waitForEver(received);
  }

  @SuppressWarnings("InfiniteLoop")
  private static void waitForEver(Object held) {
    while (true) {
      try {
        LockSupport.park();
      } finally {
        Reference.reachabilityFence(held);
      }
    }
  }
}
