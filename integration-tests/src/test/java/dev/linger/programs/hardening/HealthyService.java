package dev.linger.programs.hardening;

import dev.linger.programs.Gauges;
import dev.linger.programs.workloads.Operation;
import dev.linger.programs.workloads.Workload;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;

/**
 * A service that does a bit of everything and leaks nothing. For each line on standard input it
 * pauses and prints its live heap and the number of the agent's threads.
 */
public final class HealthyService {
  private static final Object[] SESSIONS = new Object[20_000];
  private static final Object[] BUFFERS = new Object[200];

  private HealthyService() {}

  public static void main(String[] arguments) throws Exception {
    List<Operation> operations = new ArrayList<>();
    for (Workload part : List.of(Workload.TOMCAT, Workload.JACKSON, Workload.H2, Workload.NETTY)) {
      operations.addAll(part.start(List.of()));
    }
    Random random = new Random(1);
    // Full from the start, so that warm-up does not depend on the machine's speed.
    Arrays.setAll(SESSIONS, i -> new byte[random.nextInt(2_000)]);
    Arrays.setAll(BUFFERS, i -> ByteBuffer.allocateDirect(4_096));
    for (int tick = 0; true; tick++) {
      for (Operation operation : operations) {
        operation.run();
      }
      for (int i = 0; i < 50; i++) {
        SESSIONS[(tick * 50 + i) % SESSIONS.length] = new byte[random.nextInt(2_000)];
      }
      BUFFERS[tick % BUFFERS.length] = ByteBuffer.allocateDirect(4_096);
      if (tick % 10 == 0) {
        new Thread(() -> new Deflater().end(), "job " + tick).start();
      }
      if (System.in.available() > 0 && System.in.read() == '\n') {
        System.out.println(
            "state=" + Gauges.settledHeap() + " " + AgentThreads.agentThreads().size());
      }
      Thread.sleep(5);
    }
  }
}
