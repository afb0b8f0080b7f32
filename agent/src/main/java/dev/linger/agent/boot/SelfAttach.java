package dev.linger.agent.boot;

import com.sun.tools.attach.VirtualMachine;
import dev.linger.agent.dump.warmup.OwnClasses;
import dev.linger.agent.recording.ChunkTypes;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Loads the agent into the running JVM. A stock JVM refuses to attach to itself, so a helper
 * process does it. These classes may sit in a WAR or a nested jar, so the agent's jar is rebuilt
 * from their class loader's resources by following the names in each class file.
 */
public final class SelfAttach {
  private static final Pattern CLASS_NAME =
      Pattern.compile("(dev/linger/|java/lang/Linger)[\\w/$]+");
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private SelfAttach() {}

  /** Whether the engine is there afterwards. If it is not, one line on standard error says why. */
  public static synchronized boolean load(String options) {
    if (Agent.engine() != null) {
      return true;
    }
    boolean interrupted = Thread.interrupted();
    try {
      Path folder = Files.createTempDirectory("linger");
      Path jar = folder.resolve("linger-agent.jar");
      try {
        writeJar(jar);
        String failure = runAttacher(jar, options);
        if (Agent.engine() == null) {
          System.err.println("[linger] cannot load the agent: " + failure);
        }
      } finally {
        // The JVM has the jar open by now. Where that forbids deleting it, it stays.
        boolean unused = jar.toFile().delete() && folder.toFile().delete();
      }
    } catch (IOException e) {
      System.err.println("[linger] cannot load the agent: " + e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return Agent.engine() != null;
  }

  private static String runAttacher(Path jar, String options) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String pid = Long.toString(ProcessHandle.current().pid());
    ProcessBuilder builder =
        new ProcessBuilder(
            java,
            "-Xmx32m",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            jar.toString(),
            Attacher.class.getName(),
            pid,
            jar.toString(),
            options);
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    Process helper = builder.redirectErrorStream(true).start();
    helper.onExit().completeOnTimeout(helper, PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    if (helper.isAlive()) {
      helper.destroyForcibly();
      return "the attach timed out";
    }
    try (BufferedReader output = helper.inputReader()) {
      return output.lines().findFirst().orElse("the agent did not start");
    }
  }

  private static void writeJar(Path jar) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Agent-Class", Agent.class.getName());
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    Deque<String> pending = new ArrayDeque<>();
    Stream.of(SelfAttach.class.getName(), EngineModule.ENTRY, "java.lang.LingerHookLoader")
        .forEach(name -> pending.add(fileOf(name.replace('.', '/'))));
    Set<String> seen = new HashSet<>(pending);
    try (JarOutputStream out =
        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)), manifest)) {
      while (!pending.isEmpty()) {
        String name = pending.remove() + ".class";
        try (InputStream in = SelfAttach.class.getResourceAsStream("/" + name)) {
          if (in != null) {
            byte[] bytes = in.readAllBytes();
            out.putNextEntry(new JarEntry(name));
            out.write(bytes);
            CLASS_NAME
                .matcher(new String(bytes, StandardCharsets.ISO_8859_1))
                .results()
                .map(match -> fileOf(match.group()))
                .filter(seen::add)
                .forEach(pending::add);
          }
        }
      }
      for (String name :
          List.of(
              EngineModule.PACKAGES,
              ChunkTypes.METADATA,
              ChunkTypes.NAMES,
              OwnClasses.NAMES,
              "dev/linger/native/linux-amd64/liblinger.so",
              "dev/linger/native/linux-aarch64/liblinger.so")) {
        try (InputStream in = SelfAttach.class.getResourceAsStream("/" + name)) {
          if (in != null) {
            out.putNextEntry(new JarEntry(name));
            in.transferTo(out);
          }
        }
      }
    }
  }

  /** The files of the hooks are not where their names say. */
  private static String fileOf(String className) {
    return className.replace("java/lang/Linger", "dev/linger/hook/");
  }

  /** The helper process. Its arguments are a pid, the agent's jar and the options. */
  public static final class Attacher {
    private Attacher() {}

    public static void main(String[] arguments) {
      if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
        System.out.println("this Java runtime lacks the module jdk.attach; use -javaagent");
        return;
      }
      try {
        VirtualMachine jvm = VirtualMachine.attach(arguments[0]);
        jvm.loadAgent(arguments[1], arguments[2]);
        jvm.detach();
      } catch (Exception e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
