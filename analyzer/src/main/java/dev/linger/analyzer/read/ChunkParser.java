package dev.linger.analyzer.read;

import dev.linger.analyzer.Refusal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * Runs the JDK's parser, which trusts its input. On bad bytes it throws almost anything, and it can
 * loop for ever, deaf to interrupts. {@link ChunkLinks} rules out the known loops. For any other,
 * it gets a daemon thread, which can be left behind.
 */
final class ChunkParser {
  private final Consumer<RecordedEvent> events;
  private boolean abandoned;

  private ChunkParser(Consumer<RecordedEvent> events) {
    this.events = events;
  }

  /** Passes on a file's events. None comes after this returns or throws. */
  static void parse(Path chunk, Duration patience, Consumer<RecordedEvent> events)
      throws IOException {
    ChunkParser parser = new ChunkParser(events);
    FutureTask<Path> task = new FutureTask<>(() -> parser.read(chunk));
    Thread thread = new Thread(task, "linger-parser");
    thread.setDaemon(true);
    thread.start();
    try {
      task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new Unreadable("it is damaged; a chunk did not end in " + patience.toSeconds() + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Refusal refusal) {
        throw new Unreadable(String.valueOf(refusal.getMessage()));
      }
      boolean full = e.getCause() instanceof OutOfMemoryError;
      throw new Unreadable(full ? "it is damaged, or needs a larger -Xmx" : "it is damaged");
    } finally {
      parser.abandon();
    }
  }

  private Path read(Path chunk) throws IOException {
    try (RecordingFile file = new RecordingFile(chunk)) {
      boolean wanted = true;
      while (wanted && file.hasMoreEvents()) {
        wanted = offer(file.readEvent());
      }
    }
    return chunk;
  }

  private synchronized boolean offer(RecordedEvent event) {
    if (!abandoned) {
      events.accept(event);
    }
    return !abandoned;
  }

  private synchronized void abandon() {
    abandoned = true;
  }
}
