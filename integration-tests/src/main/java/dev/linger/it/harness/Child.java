package dev.linger.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A running process, spoken to in lines. Every wait has a timeout, and closing kills it. */
public final class Child implements AutoCloseable {
  static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(3);

  private final List<String> command;
  private final Process process;
  private final Duration timeout;
  private final Queue<String> out = new ConcurrentLinkedQueue<>();
  private final Queue<String> err = new ConcurrentLinkedQueue<>();

  /** Lines of standard output that no one has awaited yet; an empty value marks their end. */
  private final BlockingQueue<Optional<String>> unread = new LinkedBlockingQueue<>();

  private final List<Thread> pumps;

  private Child(List<String> command, Process process, Duration timeout) {
    this.command = command;
    this.process = process;
    this.timeout = timeout;
    this.pumps =
        List.of(
            new Thread(this::pumpOut),
            new Thread(() -> pump(process.errorReader(UTF_8), err::add)));
    for (Thread pump : pumps) {
      pump.setDaemon(true);
      pump.start();
    }
  }

  /** Starts any command. The timeout holds for each wait on its own. */
  public static Child start(ProcessBuilder builder, Duration timeout) {
    try {
      return new Child(List.copyOf(builder.command()), builder.start(), timeout);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Writes one line to standard input. */
  public void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new AssertionError("could not send '" + line + "' to " + kill(), e);
    }
  }

  /** Skips standard output up to the next line with this prefix, and returns the rest of it. */
  public String await(String prefix) {
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      while (true) {
        Optional<String> line =
            unread.poll(Duration.ofNanos(deadline - System.nanoTime()).toMillis(), MILLISECONDS);
        if (line == null || line.isEmpty()) {
          throw new AssertionError("no line '" + prefix + "' from " + kill());
        }
        if (line.get().startsWith(prefix)) {
          return line.get().substring(prefix.length());
        }
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Sends a line and returns the next line of standard output. */
  public String ask(String line) {
    send(line);
    return await("");
  }

  public boolean endsWithin(Duration patience) {
    try {
      return process.waitFor(patience.toMillis(), MILLISECONDS);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Closes standard input and waits for the process to end. */
  public Outcome finish() {
    try {
      process.getOutputStream().close();
      if (!process.waitFor(timeout.toMillis(), MILLISECONDS)) {
        throw new AssertionError("still running after " + timeout.toSeconds() + " s: " + kill());
      }
      return outcome();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Ends the process as {@code kill -9} does. */
  public Outcome kill() {
    close();
    try {
      return outcome();
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    // Process.destroyForcibly would also close the pipes, and lose the last output.
    process.toHandle().destroyForcibly();
  }

  private Outcome outcome() throws InterruptedException {
    int status = process.waitFor();
    for (Thread pump : pumps) {
      pump.join(timeout.toMillis());
    }
    return new Outcome(command, status, text(out), text(err));
  }

  private void pumpOut() {
    pump(
        process.inputReader(UTF_8),
        line -> {
          out.add(line);
          unread.add(Optional.of(line));
        });
    unread.add(Optional.empty());
  }

  private static void pump(BufferedReader reader, Consumer<String> sink) {
    reader.lines().forEach(sink);
  }

  private static String text(Queue<String> lines) {
    return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
  }

  private static IllegalStateException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new IllegalStateException(cause);
  }
}
