package dev.linger.programs;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** The JVM's own figures, against which a program checks Linger's. */
public final class Gauges {
  /** The flag that {@link #nmtOther} needs. */
  public static final String NMT = "-XX:NativeMemoryTracking=summary";

  /** Makes a full collection leave no dead objects behind, so that {@link #liveHeap} is exact. */
  public static final String EXACT_HEAP = "-XX:MarkSweepDeadRatio=0";

  private static final Pattern OTHER = Pattern.compile("Other \\(reserved=(\\d+)");
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Gauges() {}

  public static long allocatedByThisThread() {
    return THREADS.getCurrentThreadAllocatedBytes();
  }

  /** Bytes in use after a full collection. */
  public static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.isCollectionUsageThresholdSupported())
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  /** The same after a pause, in which the agent drops what a first collection has cleared. */
  public static long settledHeap() throws InterruptedException {
    System.gc();
    Thread.sleep(500);
    return liveHeap();
  }

  /** Bytes that Native Memory Tracking files under "Other", which is all of {@code Unsafe}'s. */
  public static long nmtOther() throws JMException {
    String summary = diagnose("vmNativeMemory", "summary", "scale=B");
    if (!summary.contains("Total:")) {
      throw new IllegalStateException(summary);
    }
    Matcher other = OTHER.matcher(summary);
    return other.find() ? Long.parseLong(other.group(1)) : 0;
  }

  /** Runs a {@code jcmd} command in this JVM, by its name in the diagnostic MBean. */
  public static String diagnose(String operation, String... arguments) throws JMException {
    boolean bare = arguments.length == 0;
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                operation,
                bare ? new Object[0] : new Object[] {arguments},
                bare ? new String[0] : new String[] {String[].class.getName()});
  }
}
