package com.example.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Runs the clients of all servers. It reads lines of {@code COMMAND SERVER NUMBER}, and answers
 * each with a line that starts with {@code done} or {@code failed}.
 */
public final class LoadGenerator {
  private final Map<String, PacedClient> clients = new HashMap<>();

  private LoadGenerator() {}

  public static void main(String[] arguments) throws Exception {
    // A command may be waiting for a server when the benchmark ends, and then reads no input.
    var unused =
        ProcessHandle.current()
            .parent()
            .map(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(0)));
    LoadGenerator generator = new LoadGenerator();
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      String[] words = line.split(" ", -1);
      try {
        System.out.println("done " + generator.run(words[0], words[1], Integer.parseInt(words[2])));
      } catch (Exception | LinkageError e) {
        System.out.println("failed " + e.toString().replace('\n', ' '));
      }
    }
    Runtime.getRuntime().halt(0);
  }

  private String run(String command, String server, int number) throws Exception {
    PacedClient client = clients.get(server);
    switch (command) {
      case "connect" -> clients.put(server, new PacedClient(connect(server, new Loopback(number))));
      case "use" -> client.use(number);
      case "misuse" -> client.misuse(number);
      case "burst" -> client.burst(number);
      case "stop" -> {
        return String.valueOf(client.stop());
      }
      case "times" -> {
        return client.misusedAt().stream().map(String::valueOf).collect(Collectors.joining(" "));
      }
      default -> throw new IllegalArgumentException("no command " + command);
    }
    return "";
  }

  private static Client connect(String server, Loopback address) throws Exception {
    return switch (server) {
      case "spring" -> new SpringShop(address);
      case "kafka" -> new KafkaBroker.Clients(address);
      case "zookeeper" -> new ZooKeeperNode.Clients(address);
      case "activemq" -> new ActiveMqBroker.Clients(address);
      case "vertx" -> new VertxPricing.Clients(address);
      case "lucene" -> new LuceneSearch.Clients(address);
      case "tomcat" -> new TomcatHost.Clients(address);
      case "hazelcast" -> new HazelcastMember.Clients(address);
      case "webflux" -> new WebFluxCarts.Clients(address);
      default -> throw new IllegalArgumentException("no server " + server);
    };
  }
}
