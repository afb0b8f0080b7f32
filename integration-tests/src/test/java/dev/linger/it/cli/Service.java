package dev.linger.it.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Keeps memory when told to, and echoes each line. It exits with status 7 when its input ends. */
final class Service {
  static final int STATUS = 7;
  static final int KEPT_BYTES = 32 << 20;

  private static final List<Object> KEPT = new ArrayList<>();

  private Service() {}

  public static void main(String[] arguments) throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    System.out.println("ready " + List.of(arguments));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      switch (line) {
        case "heap" -> keepOnHeap();
        case "direct" -> keepDirect();
        default -> {}
      }
      System.out.println("did " + line);
    }
    System.err.println("goodbye");
    System.exit(STATUS);
  }

  private static void keepOnHeap() {
    for (int i = 0; i < KEPT_BYTES / 4096; i++) {
      KEPT.add(new byte[4080]);
    }
    System.gc();
  }

  private static void keepDirect() {
    KEPT.add(ByteBuffer.allocateDirect(KEPT_BYTES));
  }
}
