package dev.linger.junit;

import dev.linger.LeakProfiler;
import dev.linger.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * The profiler, for the length of one assertion. One that is already started is used as it is, and
 * left so. Otherwise it is started here and stopped again, and all that it wrote is deleted.
 */
final class ProfilerLease implements AutoCloseable {
  /** There is one profiler in a JVM, and tests may run in parallel. */
  private static final ReentrantLock TURN = new ReentrantLock();

  /**
   * Bytecode hooks, since they obey a new interval at once. In the JVM's sampler a thread first
   * uses up the old one, which can be more than a whole assertion allocates.
   */
  private static final String OPTIONS =
      "sampler=bytecode,samples=16k,quiet=false,gc=true,native=detail,dump-every=0,log=off";

  private final Path folder;
  private boolean own;

  private ProfilerLease(Path folder) {
    this.folder = folder;
  }

  /** Opens a session that takes a sample every {@code interval} bytes, if it is up to it. */
  static ProfilerLease open(long interval) {
    ProfilerLease lease;
    try {
      lease = new ProfilerLease(Files.createTempDirectory("linger-junit"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    TURN.lock();
    try {
      lease.start(interval);
      return lease;
    } catch (RuntimeException | Error e) {
      lease.close();
      throw e;
    }
  }

  private void start(long interval) {
    own = !LeakProfiler.isRunning() && !LeakProfiler.isSuspended();
    String options = OPTIONS + ",interval=" + interval + ",file=" + file("linger.jfr");
    if (own && !LeakProfiler.start(Options.parse(options))) {
      throw new IllegalStateException(
          "Linger could not load its agent; add -javaagent:linger-agent.jar=start=false to the"
              + " test JVM");
    }
  }

  /** Whether this session chose the options. */
  boolean isOwn() {
    return own;
  }

  /** A file that lasts as long as the session. */
  Path file(String name) {
    return folder.resolve(name);
  }

  @Override
  public void close() {
    try {
      if (own) {
        LeakProfiler.stop();
      }
    } finally {
      TURN.unlock();
    }
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : Stream.concat(files, Stream.of(folder)).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
