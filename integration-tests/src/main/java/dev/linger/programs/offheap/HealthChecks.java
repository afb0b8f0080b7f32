package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Connects to its own server to see whether that is up, and never closes the connection. */
public final class HealthChecks {
  private HealthChecks() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      workload.run(
          step -> {
            probe(server.getLocalAddress(), workload.leaks());
            server.accept().close();
          });
    }
  }

  private static void probe(SocketAddress address, boolean leaks) throws IOException {
    SocketChannel channel = SocketChannel.open(address);
    if (!leaks) {
      channel.close();
    }
  }
}
