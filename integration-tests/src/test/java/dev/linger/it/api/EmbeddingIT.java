package dev.linger.it.api;

import static dev.linger.it.api.Script.assertKept;
import static dev.linger.it.api.Script.dump;
import static dev.linger.it.api.Script.finishQuietly;
import static dev.linger.it.api.Script.perform;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The API from a copy of the jar that is packed inside an application. */
@Tag("ci")
@ParameterizedClass
@MethodSource(Jdk.BY_TIER)
class EmbeddingIT {
  @Parameter Jdk jdk;
  @TempDir Path folder;

  @Test
  void aCopyInAChildFirstLoaderReachesTheAgentFromTheCommandLine() throws IOException {
    Path copy = Files.copy(Build.AGENT_JAR, folder.resolve("web app's copy.jar"));
    try (Child puppet = container().agent(Puppet.INTERVAL).arguments("child-first", copy).start()) {
      perform(puppet, "start", "keepFirst");
      assertKept(dump(puppet, folder.resolve("dump.jfr")), "keepFirst");
      finishQuietly(puppet);
    }
  }

  @Test
  void aCopyInANestedJarLoadsTheAgentItself() throws IOException {
    Path outer = folder.resolve("application.jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(outer))) {
      jar.putNextEntry(new JarEntry("lib/linger.jar"));
      Files.copy(Build.AGENT_JAR, jar);
    }
    try (Child puppet = container().arguments("nested", outer, "lib/linger.jar").start()) {
      perform(puppet, "startWith " + Puppet.INTERVAL, "keepFirst");
      assertKept(dump(puppet, folder.resolve("dump.jfr")), "keepFirst");
      assertThat(puppet.finish().orFail().err()).doesNotContain("[linger]");
    }
  }

  private Jvm container() {
    return Jvm.of(jdk, Container.class).flags("-Xmx256m").in(folder);
  }
}
