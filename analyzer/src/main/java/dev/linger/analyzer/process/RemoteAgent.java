package dev.linger.analyzer.process;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.linger.analyzer.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The agent in another JVM. Each command loads the agent's jar with the name of a folder, which
 * holds the request and receives the reply. Needs the module {@code jdk.attach}.
 */
public final class RemoteAgent {
  private final Target target;
  private final AgentJar jar;
  private final String options;

  private RemoteAgent(Target target, AgentJar jar, String options) {
    this.target = target;
    this.jar = jar;
    this.options = options;
  }

  /**
   * Checks the process and the agent options, and does not touch the process yet.
   *
   * @throws Refusal if either is not right
   */
  public static RemoteAgent in(long pid, String options) {
    try {
      Target target = Target.of(pid);
      AgentJar jar = AgentJar.unpackUnder(target.temporary());
      String unused = jar.recordingFile(options);
      return new RemoteAgent(target, jar, options);
    } catch (IOException e) {
      throw Refusal.of("cannot attach to process " + pid, e);
    }
  }

  /** Sends a command that takes no arguments, and returns the answer. */
  public String send(String command) {
    return exchange(Map.of("command", command), null);
  }

  public String nativeMemory(String query, String scale) {
    return exchange(Map.of("command", "native", "query", query, "scale", scale), null);
  }

  /** Fetches a recording. The target need not be able to see {@code file}. */
  public void dump(Path file) {
    String unused = exchange(Map.of("command", "dump"), file);
  }

  /**
   * Fetches a recording of what holds the heap. It starts no sampler.
   *
   * @param type the class whose objects are wanted by path, or nothing
   * @param examples how many keys of each large holder the recording is to have
   */
  public void heap(Path file, String type, int examples) {
    String unused =
        exchange(
            Map.of("command", "heap", "class", type, "examples", Integer.toString(examples)), file);
  }

  private String exchange(Map<String, String> fields, @Nullable Path recording) {
    try {
      Path folder = Files.createTempDirectory(jar.file().getParent(), "request");
      try {
        Properties request = new Properties();
        request.putAll(fields);
        request.setProperty("options", options);
        if (recording != null) {
          request.setProperty("file", target.ownName(folder.resolve("dump.jfr")).toString());
        }
        String answer = ask(request, folder);
        if (recording != null) {
          deliver(folder.resolve("dump.jfr"), recording);
        }
        return answer;
      } finally {
        try (Stream<Path> files = Files.list(folder)) {
          for (Path file : Stream.concat(files, Stream.of(folder)).toList()) {
            Files.deleteIfExists(file);
          }
        }
      }
    } catch (IOException e) {
      throw Refusal.of("cannot attach to JVM " + target.pid(), e);
    }
  }

  private String ask(Properties request, Path folder) throws IOException {
    try (OutputStream out = Files.newOutputStream(folder.resolve("request"))) {
      request.store(out, null);
    }
    load("@" + target.ownName(folder).toUri());
    Properties reply = new Properties();
    try (InputStream in = Files.newInputStream(folder.resolve("reply"))) {
      reply.load(in);
    }
    if (reply.containsKey("error")) {
      throw new Refusal("JVM " + target.pid() + ": " + reply.getProperty("error"));
    }
    return reply.getProperty("output", "");
  }

  private void load(String argument) throws IOException {
    if (target.hasOnlyPrivateTemporary()) {
      AttachSocket.loadAgent(target, target.ownName(jar.file()), argument);
      return;
    }
    try {
      VirtualMachine jvm = VirtualMachine.attach(Long.toString(target.pid()));
      try {
        jvm.loadAgent(target.ownName(jar.file()).toString(), argument);
      } finally {
        jvm.detach();
      }
    } catch (AttachNotSupportedException e) {
      if (String.valueOf(e.getMessage()).contains("does not support the attach mechanism")) {
        throw Target.disabled(target.pid());
      }
      throw new Refusal("JVM " + target.pid() + " does not answer: " + e.getMessage(), e);
    } catch (AgentLoadException | AgentInitializationException e) {
      String cause = String.valueOf(e.getMessage()).strip();
      throw new Refusal("JVM " + target.pid() + " did not load the agent: " + cause, e);
    }
  }

  /** Replaces the file in one step, so that a failure keeps an older one. */
  private static void deliver(Path dump, Path file) {
    Path partial = file.resolveSibling(".linger-" + ProcessHandle.current().pid() + ".part");
    try {
      try {
        Files.copy(dump, partial, StandardCopyOption.REPLACE_EXISTING);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw Refusal.of(file, e);
    }
  }
}
