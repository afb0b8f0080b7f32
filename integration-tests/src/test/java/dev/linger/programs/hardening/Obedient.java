package dev.linger.programs.hardening;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.linger.LeakProfiler;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;

/** Keeps some memory, follows the lines on its standard input, and exits with status 7. */
public final class Obedient {
  public static final int STATUS = 7;

  private static final List<Object> KEPT = new ArrayList<>();

  private Obedient() {}

  public static void main(String[] arguments) throws IOException {
    LeakProfiler.start();
    Witness.testify();
    KEPT.add(ByteBuffer.allocateDirect(1 << 20));
    KEPT.add(new Deflater());
    // Run-time copies, so that the sampled objects themselves hold what must stay private.
    for (int i = 0; i < 10_000 && System.getenv("FIELD") != null; i++) {
      KEPT.add(Map.of(System.getenv("FIELD") + i, new StringBuilder(System.getenv("FIELD"))));
    }
    System.gc();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      System.out.println("done=" + follow(line.split(" ", 2)));
    }
    System.exit(STATUS);
  }

  private static Object follow(String[] words) throws IOException {
    switch (words[0]) {
      case "dump" -> {
        try {
          LeakProfiler.dump(Path.of(words[1]));
        } catch (UncheckedIOException e) {
          return "refused";
        }
      }
      case "keep-dumping" -> {
        Thread dumper =
            new Thread(
                () -> {
                  while (LeakProfiler.isRunning()) {
                    LeakProfiler.dump(Path.of(words[1]));
                  }
                });
        // At exit the agent stops, and a dump that comes too late throws.
        dumper.setUncaughtExceptionHandler((thread, failure) -> {});
        dumper.start();
      }
      case "grow" -> {
        for (int i = 0; i < 3_000_000; i++) {
          KEPT.add(new Object[] {new Object[] {KEPT}});
        }
      }
      case "listen" -> {
        ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        KEPT.add(socket);
        return socket.getLocalPort();
      }
      case "running" -> {
        return LeakProfiler.isRunning();
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
    return "ok";
  }
}
