package dev.linger.analyzer.process;

import dev.linger.analyzer.Refusal;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * HotSpot's attach protocol, for a JVM that has a private temporary folder, as under systemd.
 *
 * <p>JDK 17 and 21 use the target's folder only if its process id is private too (JDK-8327114).
 * Otherwise they wait for its socket in their own {@code /tmp}, and keep sending SIGQUIT, which
 * prints thread dumps.
 */
final class AttachSocket {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final String VERSION = "1";
  private static final List<String> LOADED = List.of("0", "return code: 0");

  private AttachSocket() {}

  /** Loads a Java agent. {@code jar} is the name by which the target knows it. */
  static void loadAgent(Target target, Path jar, String argument) throws IOException {
    Path socket = target.temporary().resolve(".java_pid" + target.pid());
    if (!Files.exists(socket)) {
      askToListen(target, socket);
    }
    requirePrivate(target, socket);
    String request =
        String.join("\0", VERSION, "load", "instrument", "false", jar + "=" + argument) + "\0";
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      Channels.newOutputStream(channel).write(request.getBytes(StandardCharsets.UTF_8));
      byte[] reply = Channels.newInputStream(channel).readAllBytes();
      List<String> lines = new String(reply, StandardCharsets.UTF_8).strip().lines().toList();
      if (!lines.equals(LOADED)) {
        String cause = lines.isEmpty() ? "it gave no answer" : lines.get(lines.size() - 1);
        throw new Refusal("JVM " + target.pid() + " did not load the agent: " + cause);
      }
    }
  }

  /** On SIGQUIT, a JVM that finds this file opens its socket instead of printing a thread dump. */
  private static void askToListen(Target target, Path socket) throws IOException {
    Path request = target.temporary().resolve(".attach_pid" + target.pid());
    Files.deleteIfExists(request);
    Files.createFile(request);
    try {
      new ProcessBuilder("/bin/sh", "-c", "kill -s QUIT " + target.pid()).start();
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!Files.exists(socket)) {
        if (System.nanoTime() - deadline > 0) {
          throw new Refusal(
              "JVM " + target.pid() + " does not answer within " + PATIENCE.toSeconds() + " s");
        }
        LockSupport.parkNanos(POLL.toNanos());
      }
    } finally {
      Files.deleteIfExists(request);
    }
  }

  /** The JDK's own check, that no other user can have put the socket there. */
  private static void requirePrivate(Target target, Path socket) throws IOException {
    PosixFileAttributes file =
        Files.readAttributes(socket, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (!file.isOther()
        || !file.owner().equals(Files.getOwner(Path.of("/proc/self/status")))
        || !PosixFilePermissions.fromString("rwx------").containsAll(file.permissions())) {
      throw new Refusal("the attach socket of JVM " + target.pid() + " is not private to you");
    }
  }
}
