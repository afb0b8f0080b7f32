package dev.linger.agent.host;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A thread of Linger's own. It is never sampled, and inherits nothing from the application. */
public final class ProfilerThread extends Thread {
  /** How their names begin, by which native code knows them. */
  public static final String PREFIX = "Linger ";

  private static final Collection<Thread> OWN = new ConcurrentLinkedQueue<>();

  public ProfilerThread(String name, Runnable work) {
    super(rootGroup(), work, name, 0, false);
    setDaemon(true);
    setContextClassLoader(null);
    // The application's default handler may well end the process.
    setUncaughtExceptionHandler((thread, failure) -> {});
    OWN.removeIf(other -> other.getState() == State.TERMINATED);
    OWN.add(this);
  }

  /** Linger's own threads, of which some may have ended. */
  static Collection<Thread> own() {
    return OWN;
  }

  public static boolean isCurrent() {
    return Thread.currentThread() instanceof ProfilerThread;
  }

  /** Every platform thread that is alive. */
  public static List<Thread> liveThreads() {
    ThreadGroup root = rootGroup();
    Thread[] threads = new Thread[root.activeCount() + 64];
    return Arrays.asList(threads).subList(0, root.enumerate(threads));
  }

  private static ThreadGroup rootGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }
}
