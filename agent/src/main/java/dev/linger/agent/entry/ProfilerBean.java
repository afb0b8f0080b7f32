package dev.linger.agent.entry;

import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.jmx.LeakData;
import dev.linger.agent.jmx.LeakProfilerMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import javax.management.JMException;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;

/** Serves the MXBean from the engine's commands. */
final class ProfilerBean implements LeakProfilerMXBean {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private final BiFunction<String, Object[], Object> commands;

  private ProfilerBean(BiFunction<String, Object[], Object> commands) {
    this.commands = commands;
  }

  /**
   * Starting the platform's MBean server fixes the choice of log manager and server builder, which
   * an application may be about to make. So this waits a while for the application to start it.
   */
  static void registerLater(BiFunction<String, Object[], Object> commands) {
    Runnable register =
        () -> {
          while (MBeanServerFactory.findMBeanServer(null).isEmpty()
              && ManagementFactory.getRuntimeMXBean().getUptime() < LONGEST_WAIT.toMillis()) {
            LockSupport.parkNanos(50_000_000);
          }
          try {
            ManagementFactory.getPlatformMBeanServer()
                .registerMBean(
                    new ProfilerBean(commands), new ObjectName("dev.linger:type=LeakProfiler"));
          } catch (JMException e) {
            System.err.println("[linger] cannot register the MXBean: " + e);
          }
        };

    new ProfilerThread("Linger JMX Setup", register).start();
  }

  private Object send(String command, Object... arguments) {
    return commands.apply(command, arguments);
  }

  @Override
  public boolean isRunning() {
    return (Boolean) send("isRunning");
  }

  @Override
  public boolean isSuspended() {
    return (Boolean) send("isSuspended");
  }

  @Override
  public String getStatus() {
    return (String) send("status");
  }

  private Map<?, ?> summary() {
    return (Map<?, ?>) send("summary");
  }

  @Override
  public String getVerdict() {
    return summary().get("verdict") instanceof String verdict
        ? verdict.toLowerCase(Locale.ROOT)
        : "inconclusive";
  }

  @Override
  public long getJudgedAt() {
    return summary().get("judgedAt") instanceof Instant time ? time.toEpochMilli() : -1;
  }

  @Override
  public List<LeakData> getLeaks() {
    List<LeakData> leaks = new ArrayList<>();
    if (summary().get("leaks") instanceof List<?> items) {
      for (Object item : items) {
        Map<?, ?> leak = (Map<?, ?>) item;
        leaks.add(
            new LeakData(
                String.valueOf(leak.get("fingerprint")),
                String.valueOf(leak.get("category")),
                String.valueOf(leak.get("holder")),
                String.valueOf(leak.get("ownFrame")),
                number(leak, "liveBytes"),
                number(leak, "growthBytesPerSecond"),
                number(leak, "secondsUntilFull")));
      }
    }
    return leaks;
  }

  @Override
  public long getSearchMillis() {
    return number(summary(), "searchMillis");
  }

  @Override
  public long getCpuMillis() {
    return number(summary(), "cpuMillis");
  }

  private static long number(Map<?, ?> figures, String name) {
    return figures.get(name) instanceof Long value ? value : 0;
  }

  @Override
  public boolean start() {
    return (Boolean) send("start", "");
  }

  @Override
  public boolean stop() {
    return (Boolean) send("stop");
  }

  @Override
  public void suspend() {
    send("suspend");
  }

  @Override
  public void resume() {
    send("resume");
  }

  @Override
  public String dump(String file) {
    Object target = file == null || file.isBlank() ? send("file") : Path.of(file).toAbsolutePath();
    if (!(Boolean) send("dump", target)) {
      throw new IllegalStateException("Linger is stopped");
    }
    return target.toString();
  }

  @Override
  public String nativeMemory(String query, String scale) {
    String answer = (String) send("native.query", query, scale);
    if (answer.isEmpty()) {
      throw new IllegalStateException("Linger is stopped");
    }
    return answer;
  }
}
