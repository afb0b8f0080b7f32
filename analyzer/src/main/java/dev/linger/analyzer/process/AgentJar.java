package dev.linger.analyzer.process;

import dev.linger.analyzer.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.UUID;

/**
 * The agent that linger.jar carries, unpacked. A JVM may read its agent's jar for as long as it
 * runs, so the file stays: one copy for each user and build, in a folder that is private to them.
 */
record AgentJar(Path file) {
  static AgentJar unpackUnder(Path temporary) throws IOException {
    byte[] bytes;
    try (InputStream in = AgentJar.class.getResourceAsStream("linger-agent.jar")) {
      if (in == null) {
        throw new Refusal("only linger.jar carries the agent");
      }
      bytes = in.readAllBytes();
    }
    Path fresh = Files.createTempDirectory(temporary, "linger");
    UserPrincipal me = Files.getOwner(fresh);
    String name = "linger-agent-" + UUID.nameUUIDFromBytes(bytes) + ".jar";
    Path home = temporary.resolve("linger-" + me.getName().replaceAll("[^\\w.-]", "_"));
    try {
      Files.move(fresh, home);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(home, LinkOption.NOFOLLOW_LINKS) || !Files.getOwner(home).equals(me)) {
        // Whoever made that one could swap the jar.
        return new AgentJar(Files.write(fresh.resolve(name), bytes));
      }
      Files.delete(fresh);
    }
    Path jar = home.resolve(name);
    if (!Files.exists(jar)) {
      Path partial = Files.write(Files.createTempFile(home, "agent", ".part"), bytes);
      Files.move(partial, jar, StandardCopyOption.ATOMIC_MOVE);
    }
    return new AgentJar(jar);
  }

  /**
   * The {@code file} that these options give, by the agent's own parser.
   *
   * @throws Refusal if the agent would refuse them
   */
  String recordingFile(String options) throws IOException {
    URL[] path = {file.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      Class<?> parser = loader.loadClass("dev.linger.Options");
      Object parsed = parser.getMethod("parse", String.class).invoke(null, options);
      return (String) parser.getMethod("file").invoke(parsed);
    } catch (InvocationTargetException e) {
      throw new Refusal(String.valueOf(e.getTargetException().getMessage()), e);
    } catch (ReflectiveOperationException e) {
      throw new Refusal(file + ": the agent's jar is damaged; delete it", e);
    }
  }
}
