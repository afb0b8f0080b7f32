package dev.linger.it.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.linger.LeakProfiler;
import dev.linger.Options;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Calls the API as standard input tells it to, and answers each line with one line. */
public final class Puppet {
  /** What each of the {@code keep} commands retains. */
  static final long KEPT_BYTES = 20_000_000;

  /** Gives each {@code keep} command over a thousand samples. */
  static final String INTERVAL = "interval=16k";

  private static final List<byte[]> KEPT = new ArrayList<>();

  static volatile byte[] garbage = new byte[0];

  private Puppet() {}

  public static void main(String[] args) throws IOException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = (line + " ").split(" ", 2);
      try {
        System.out.println(ask(words[0], words[1].strip()));
      } catch (RuntimeException e) {
        System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
      }
    }
  }

  private static Object ask(String command, String argument) {
    return switch (command) {
      case "start" -> LeakProfiler.start();
      case "startSamples" -> LeakProfiler.start(Integer.parseInt(argument));
      case "startWith" -> LeakProfiler.start(Options.parse(argument));
      case "stop" -> LeakProfiler.stop();
      case "state" ->
          "running=" + LeakProfiler.isRunning() + " suspended=" + LeakProfiler.isSuspended();
      case "status" -> LeakProfiler.status().lines().findFirst().orElseThrow();
      case "trace" -> LeakProfiler.trace(new WeakReference<>(KEPT.get(KEPT.size() - 1)));
      case "interrupted" -> whileInterrupted(argument);
      default -> {
        perform(command, argument);
        yield "ok";
      }
    };
  }

  private static void perform(String command, String argument) {
    if (command.startsWith("keep")) {
      passFirstSample();
    }
    switch (command) {
      case "suspend" -> LeakProfiler.suspend();
      case "resume" -> LeakProfiler.resume();
      case "emit" -> LeakProfiler.emit(Duration.parse(argument), false);
      case "emitAll" -> LeakProfiler.emit(Duration.parse(argument), true);
      case "dump" -> LeakProfiler.dump(Path.of(argument));
      case "gc" -> System.gc();
      case "keepFirst" -> keepFirst();
      case "keepSecond" -> keepSecond();
      case "keepThird" -> keepThird();
      case "keepHuge" -> KEPT.add(new byte[(int) KEPT_BYTES]);
      default -> throw new IllegalArgumentException("unknown command " + command);
    }
  }

  /** Runs a command with the interrupt flag set, and tells whether the flag is still set. */
  private static String whileInterrupted(String line) {
    String[] words = (line + " ").split(" ", 2);
    Thread.currentThread().interrupt();
    return ask(words[0], words[1].strip()) + " interrupted=" + Thread.interrupted();
  }

  /**
   * A thread that is older than the sampling has drawn the distance to its first sample at the
   * JVM's default interval of 512 KB. It is longer than these 8 MB once in nine million runs.
   */
  private static void passFirstSample() {
    for (int i = 0; i < 4_096; i++) {
      garbage = new byte[2_048];
    }
  }

  private static void keepFirst() {
    keep();
  }

  private static void keepSecond() {
    keep();
  }

  private static void keepThird() {
    keep();
  }

  private static void keep() {
    for (int i = 0; i < KEPT_BYTES / 2_000; i++) {
      KEPT.add(new byte[2_000 - 16]);
    }
  }
}
