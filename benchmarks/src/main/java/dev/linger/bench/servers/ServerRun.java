package dev.linger.bench.servers;

import dev.linger.bench.Folders;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** One server under the agent. Its folder gets every dump, the truth and the server's log. */
final class ServerRun {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration LONGEST_DELAY = Duration.ofMinutes(5);

  private final Server server;
  private final Jdk jdk;
  private final Schedule schedule;
  private final Load load;
  private final Path folder;
  private final Path scratch;
  private final Path latestDump;
  private final long startedAt = System.currentTimeMillis();
  private final Child process;
  private long leakingFrom = Long.MAX_VALUE;
  private int dumps;

  ServerRun(Server server, Jdk jdk, Schedule schedule, Load load, Path folder) throws IOException {
    this.server = server;
    this.jdk = jdk;
    this.schedule = schedule;
    this.load = load;
    this.folder = folder;
    scratch = Files.createDirectories(folder.resolve("scratch"));
    latestDump = scratch.resolve("latest.jfr");
    process =
        server
            .jvm()
            .apply(jdk)
            .agent("file=latest.jfr", "dump-every=" + schedule.every().toMillis() + "ms")
            .flags("-Djava.io.tmpdir=" + scratch)
            .in(scratch)
            .start();
  }

  Server server() {
    return server;
  }

  /** Waits until the server listens, puts it under load, and keeps the dumps of both phases. */
  void record() throws IOException, InterruptedException {
    new Truth(startedAt, leakingFrom, 0, List.of()).write(folder);
    load.start(server, Integer.parseInt(process.await("port=")));
    tell("is under load");
    keepDumps(startedAt, schedule.healthy());

    leakingFrom = System.currentTimeMillis();
    Duration cpuBefore = cpuTime();
    load.startMisuse(server);
    new Truth(startedAt, leakingFrom, 0, List.of()).write(folder);
    tell("leaks");
    keepDumps(leakingFrom, schedule.leaking());

    double cores =
        (double) cpuTime().minus(cpuBefore).toMillis() / (System.currentTimeMillis() - leakingFrom);
    int failures = load.stop(server);
    tell("left %d dumps; %d calls failed; it leaked on %.2f cores", dumps, failures, cores);
  }

  /** Completes the truth. */
  void calibrate() throws IOException, InterruptedException {
    List<Long> misusedAt = load.misusedAt(server);
    double bytes = new Calibration(server, jdk, process, load).bytesPerMisuse();
    new Truth(startedAt, leakingFrom, bytes, misusedAt).write(folder);
    tell("keeps %.0f bytes for each misuse, %.2f MB/min", bytes, bytes * server.misuses() / 1e6);
  }

  /** Ends the server, keeps its log and deletes its data. */
  void finish() throws IOException {
    Outcome outcome = process.kill();
    Files.writeString(folder.resolve("server.log"), outcome.out() + outcome.err());
    Folders.remove(scratch);
  }

  /** A phase ends with the dump that is nearest to its planned end. */
  private void keepDumps(long from, Duration length) throws IOException, InterruptedException {
    long end = from + length.minus(schedule.every().dividedBy(2)).toMillis();
    do {
      awaitDump();
      // The agent replaces its file in one step, so a file that exists is whole.
      Files.move(latestDump, folder.resolve(String.format(Locale.ROOT, "%04d.jfr", ++dumps)));
    } while (System.currentTimeMillis() < end);
  }

  private void awaitDump() throws InterruptedException {
    long deadline = System.nanoTime() + schedule.every().plus(LONGEST_DELAY).toNanos();
    while (!Files.exists(latestDump)) {
      if (!process.isAlive() || System.nanoTime() - deadline > 0) {
        throw new IllegalStateException(process.isAlive() ? "no dump came" : "the server ended");
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  private Duration cpuTime() {
    return ProcessHandle.of(process.pid())
        .flatMap(handle -> handle.info().totalCpuDuration())
        .orElse(Duration.ZERO);
  }

  private void tell(String pattern, Object... figures) {
    System.err.println(server + " " + String.format(Locale.ROOT, pattern, figures));
  }
}
