package dev.linger.bench.servers;

import dev.linger.it.harness.Jdk;
import dev.linger.programs.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs servers side by side. One that fails does not end the others. */
final class Recorder {
  private final Jdk jdk;
  private final Schedule schedule;
  private final Path folder;
  private final ExecutorService threads = Executors.newCachedThreadPool(Workload::daemon);
  private volatile boolean complete = true;

  Recorder(Jdk jdk, Schedule schedule, Path folder) {
    this.jdk = jdk;
    this.schedule = schedule;
    this.folder = folder;
  }

  /** Returns whether all servers were recorded and calibrated. */
  boolean record(List<Server> servers) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    Runtime.getRuntime().addShutdownHook(new Thread(Recorder::killChildren));
    Load load = new Load(jdk);
    Map<ServerRun, CompletableFuture<Boolean>> runs = new LinkedHashMap<>();
    try {
      for (Server server : servers) {
        ServerRun run = new ServerRun(server, jdk, schedule, load, folder.resolve(server.name()));
        runs.put(run, CompletableFuture.supplyAsync(() -> succeeds(run, run::record), threads));
        // Spreads the starts, and with them the dumps, over one period.
        Thread.sleep(schedule.every().dividedBy(servers.size()).toMillis());
      }
      // A calibration takes all the processor it can get, so none starts before the last dump.
      List<ServerRun> recorded =
          runs.entrySet().stream()
              .filter(run -> run.getValue().join())
              .map(Map.Entry::getKey)
              .toList();
      for (ServerRun run : recorded) {
        succeeds(run, run::calibrate);
      }
    } finally {
      Files.writeString(folder.resolve("load.log"), load.kill());
      for (ServerRun run : runs.keySet()) {
        succeeds(run, run::finish);
      }
    }
    return complete;
  }

  private boolean succeeds(ServerRun run, Step step) {
    try {
      step.run();
      return true;
    } catch (IOException | InterruptedException | RuntimeException | AssertionError e) {
      System.err.println(run.server() + " failed: " + e);
      complete = false;
      return false;
    }
  }

  private static void killChildren() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
  }

  private interface Step {
    void run() throws IOException, InterruptedException;
  }
}
