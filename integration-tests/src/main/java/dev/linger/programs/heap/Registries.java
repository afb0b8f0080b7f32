package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.HashMap;
import java.util.Map;

/** Each job opens a channel and never closes it. Twelve subsystems keep 1.5 MB of records each. */
public final class Registries {
  private static final Map<String, byte[]> AUDIT = new HashMap<>();
  private static final Map<String, byte[]> BACKUPS = new HashMap<>();
  private static final Map<String, byte[]> BEANS = new HashMap<>();
  private static final Map<String, byte[]> CHANNELS = new HashMap<>();
  private static final Map<String, byte[]> EXPIRY = new HashMap<>();
  private static final Map<String, byte[]> INDEXES = new HashMap<>();
  private static final Map<String, byte[]> LISTENERS = new HashMap<>();
  private static final Map<String, byte[]> LOCKS = new HashMap<>();
  private static final Map<String, byte[]> METRICS = new HashMap<>();
  private static final Map<String, byte[]> POLICIES = new HashMap<>();
  private static final Map<String, byte[]> QUOTAS = new HashMap<>();
  private static final Map<String, byte[]> ROUTES = new HashMap<>();

  private Registries() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(step -> openChannel(workload.leaks() ? "job " + step : "job"));
  }

  private static void openChannel(String name) {
    AUDIT.put(name, new byte[2_440]);
    BACKUPS.put(name, new byte[2_440]);
    BEANS.put(name, new byte[2_440]);
    CHANNELS.put(name, new byte[2_440]);
    EXPIRY.put(name, new byte[2_440]);
    INDEXES.put(name, new byte[2_440]);
    LISTENERS.put(name, new byte[2_440]);
    LOCKS.put(name, new byte[2_440]);
    METRICS.put(name, new byte[2_440]);
    POLICIES.put(name, new byte[2_440]);
    QUOTAS.put(name, new byte[2_440]);
    ROUTES.put(name, new byte[2_440]);
  }
}
