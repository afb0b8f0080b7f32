package dev.linger.it.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Cli;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code linger heap} on a JVM that never had the agent, and on its dump. */
class IncidentIT {
  @TempDir Path folder;

  /** Keeps class loaders, direct buffers and threads. */
  public static final class Crowded {
    static final List<Object> PLUGINS = new ArrayList<>();
    static final List<ByteBuffer> BUFFERS = new ArrayList<>();

    private Crowded() {}

    public static void main(String[] arguments) throws Exception {
      for (int i = 0; i < 20; i++) {
        BUFFERS.add(ByteBuffer.allocateDirect(1 << 20));
        BUFFERS.add(BUFFERS.get(0).slice());
        Thread poller = new Thread(Mistakes::waitForGood, "poller-" + i);
        poller.setDaemon(true);
        poller.start();
        URL[] path = {Crowded.class.getProtectionDomain().getCodeSource().getLocation()};
        PLUGINS.add(new URLClassLoader(path, null).loadClass(Mistakes.class.getName()));
      }
      System.out.println("ready");
      System.in.read();
    }
  }

  private static Child ready(Jvm jvm) {
    Child child = jvm.start();
    child.await("ready");
    return child;
  }

  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void oneBlockedActorAmongThousandsIsNamedWithItsMessagesAndItsThread(Jdk jdk) {
    try (Child actors =
        ready(
            Jvm.of(jdk, Actors.class)
                .flags("-Xmx256m")
                .libraries("pekko-*", "scala-library", "config"))) {
      for (Object source :
          List.of(Dumps.of(jdk, actors, folder.resolve("actors.hprof")), actors.pid())) {
        String text = Cli.run("heap", source).orFail().out();
        String asked =
            Cli.run("heap", source, "--class", "Order", "--examples", "2").orFail().out();

        assertThat(String.join("\n", text.lines().limit(22).toList()))
            .containsPattern("One of 3,0\\d\\d has 2\\d MB in Mailbox.messageQueue")
            .contains("20,000 Actors$Order", "Move blocking calls out of that actor")
            .containsPattern("dispatcher-\\d+\", which uses it, waits in Mistakes.waitForGood");
        assertThat(text).doesNotContain("customer-", "tenant-");
        assertThat(asked)
            .contains(
                "Who holds Order", "20,000 Actors$Order objects, held by", "example: tenant-");
      }
    }
  }

  @Test
  void theShortPoolComesFirstAndLoadersBuffersAndThreadsHaveTheirHolders() {
    try (Child crowded =
        ready(
            Jvm.of(Jdk.current(), Crowded.class)
                .flags("-Xmx128m", "-XX:MaxDirectMemorySize=22m"))) {
      Path dump = Dumps.of(Jdk.current(), crowded, folder.resolve("crowded.hprof"));
      for (Object source : List.of(dump, crowded.pid())) {
        String text = Cli.run("heap", source).orFail().out();

        assertThat(String.join("\n", text.lines().limit(8).toList()))
            .contains(
                "Short: direct memory 20 MB of 22 MB",
                "20 MB in 20 buffers, held by IncidentIT$Crowded.BUFFERS");
        assertThat(text)
            .contains(
                "20 URLClassLoader with 20 classes, pinned by IncidentIT$Crowded.PLUGINS",
                "20 threads \"poller-#\" wait in Mistakes.waitForGood");
      }
      JsonNode json = Dumps.heap(crowded.pid());
      assertThat(json.required("pools").findValuesAsText("name"))
          .contains("heap", "metaspace", "direct", "threads");
      assertThat(json.required("classLoaders").get(0).required("objects").asInt()).isEqualTo(20);
    }
  }
}
