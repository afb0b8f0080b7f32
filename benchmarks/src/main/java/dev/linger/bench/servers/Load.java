package dev.linger.bench.servers;

import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The JVM that runs the clients of all servers. It has no agent. */
final class Load {
  private static final String DONE = "done ";

  private final Child process;

  Load(Jdk jdk) {
    process =
        Server.program(jdk, "LoadGenerator")
            .flags("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
            .timeout(Duration.ofMinutes(10))
            .start();
  }

  void start(Server server, int port) {
    ask("connect", server, port);
    ask("use", server, server.uses());
  }

  void startMisuse(Server server) {
    ask("misuse", server, server.misuses());
  }

  /** Ends use and misuse, and returns how many calls failed. */
  int stop(Server server) {
    return Integer.parseInt(ask("stop", server, 0));
  }

  void misuseAtOnce(Server server, int count) {
    ask("burst", server, count);
  }

  List<Long> misusedAt(Server server) {
    return Stream.of(ask("times", server, 0).split(" "))
        .filter(time -> !time.isEmpty())
        .map(Long::valueOf)
        .toList();
  }

  /** Ends the JVM, and returns its log. */
  String kill() {
    return process.kill().err();
  }

  private synchronized String ask(String command, Server server, int number) {
    String answer = process.ask(command + " " + server + " " + number);
    if (!answer.startsWith(DONE)) {
      throw new IllegalStateException(command + " " + answer);
    }
    return answer.substring(DONE.length());
  }
}
