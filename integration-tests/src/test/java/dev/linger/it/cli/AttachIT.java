package dev.linger.it.cli;

import static dev.linger.it.cli.Shell.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.tools.attach.VirtualMachine;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Report;
import dev.linger.programs.Workload;
import dev.linger.programs.heap.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AttachIT {
  @TempDir Path home;
  @TempDir Path callers;
  private Shell shell;

  @BeforeEach
  void openShell() {
    shell = new Shell(callers);
  }

  private Jvm service(Jdk jdk) {
    return Jvm.of(jdk, Service.class)
        .flags("-Xmx256m", "-Djava.rmi.server.hostname=127.0.0.1")
        .in(home);
  }

  private static Child ready(Jvm jvm) {
    Child child = jvm.start();
    child.await("ready");
    return child;
  }

  private String attach(Child child, String action) {
    return shell.linger("attach", child.pid(), action).orFail().out();
  }

  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void aPlainJvmIsStartedDumpedPausedAndStopped(Jdk jdk) throws IOException {
    try (Child child = ready(service(jdk))) {
      assertThat(attach(child, "status")).startsWith("stopped");
      assertThat(
              shell
                  .linger("attach", child.pid(), "start", "interval=32k", "samples=2000")
                  .orFail()
                  .out())
          .startsWith("running");
      assertThat(attach(child, "start")).startsWith("running");
      child.ask("heap");
      assertThat(attach(child, "suspend")).startsWith("suspended");

      shell.linger("attach", child.pid(), "dump", "-o", "my dump.jfr").orFail();
      Report report = Report.of(callers.resolve("my dump.jfr"));
      assertThat(report.liveBytesAt("Service.keepOnHeap"))
          .isCloseTo(Service.KEPT_BYTES, withinPercentage(20));
      assertThat(report.json().at("/profiler/capacity").asInt()).isEqualTo(2000);

      assertThat(attach(child, "resume")).startsWith("running");
      assertThat(attach(child, "stop")).startsWith("stopped");
      assertRefused(shell.linger("attach", child.pid(), "dump", "-o", "late.jfr"), "stopped");
      assertThat(child.finish().status()).isEqualTo(Service.STATUS);
    }
    try (var files = Files.list(callers)) {
      assertThat(files).containsExactly(callers.resolve("my dump.jfr"));
    }
  }

  @Tag("ci")
  @Test
  void aJvmThatHasTheFlagAnswersForItsOwnAgentAndItsNativeMemory() {
    try (Child child = ready(service(Jdk.newest()).agent("file=own.jfr"))) {
      assertThat(attach(child, "start")).startsWith("running");
      assertThat(Path.of(attach(child, "dump").strip()))
          .isEqualTo(home.resolve("own.jfr"))
          .exists();

      shell.linger("native", child.pid(), "baseline").orFail();
      child.ask("direct");
      assertThat(nativeMemory(child, "summary")).containsPattern("Direct buffers.*32 ?MB");
      assertThat(nativeMemory(child, "summary.diff")).containsPattern("Direct buffers.*\\+32 ?MB");
      assertThat(nativeMemory(child, "detail")).contains("Service.keepDirect");
      assertThat(nativeMemory(child, "DETAIL.DIFF"))
          .contains("Service.keepDirect")
          .containsPattern("\\+32 ?MB");
      assertThat(nativeMemory(child, "statistics"))
          .contains("Level: detail")
          .containsPattern("Records: [1-9]");
      nativeMemory(child, "shutdown");
      assertThat(shell.linger("native", child.pid(), "summary").out())
          .doesNotContain("Direct buffers");
    }
  }

  private String nativeMemory(Child child, String query) {
    return shell.linger("native", child.pid(), query, "--scale", "mb").orFail().out();
  }

  @Tag("ci")
  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void aJvmWithAPrivateTemporaryFolderIsReachedWithoutThreadDumps(Jdk jdk) {
    assumeTrue(
        Shell.has("unshare") && shell.run("unshare", "--mount", "true").status() == 0,
        "needs the right to make a mount namespace");
    // The classes may themselves lie under /tmp, so they are copied from the working directory.
    String privateTmp =
        "cd \"$0\" && mount -t tmpfs tmpfs /tmp && cp -r . /tmp/classes && cd /proc && exec \"$@\"";
    try (Child child =
        shell.start(
            "unshare",
            "--mount",
            "sh",
            "-c",
            privateTmp,
            Build.locationOf(Service.class),
            jdk.tool("java"),
            "-Xmx64m",
            "-cp",
            "/tmp/classes",
            Service.class.getName())) {
      child.await("ready");

      assertThat(attach(child, "status")).startsWith("stopped");
      shell.linger("attach", child.pid(), "dump", "-o", "private.jfr").orFail();
      assertThat(attach(child, "stop")).startsWith("stopped");

      assertThat(Report.of(callers.resolve("private.jfr")).json().at("/instances/0/pid").asLong())
          .isEqualTo(child.pid());
      assertThat(child.finish().out()).isEqualTo("ready []\n");
    }
  }

  @Test
  void heapNeedsNoSamplerAndReportIsOneStepWhoseVerdictStatusThenGives() throws IOException {
    String holder = Service.class.getName() + ".KEPT";
    try (Child child = ready(service(Jdk.current()))) {
      child.ask("heap");

      JsonNode heap =
          Report.parse(shell.linger("heap", child.pid(), "-f", "json").orFail().out()).json();
      assertThat(heap.at("/holders/0/holder").asText()).isEqualTo(holder);
      assertThat(heap.at("/holders/0/liveBytes").asLong())
          .isCloseTo(Service.KEPT_BYTES, withinPercentage(10));
      assertThat(shell.linger("heap", child.pid(), "gc=true").orFail().out())
          .startsWith("HEAP  ")
          .contains("* " + holder + ", 8,192 entries", "of live heap");
      assertThat(attach(child, "status")).startsWith("stopped");

      JsonNode report =
          Report.parse(
                  shell
                      .linger("attach", child.pid(), "report", "gc=true", "-f", "json")
                      .orFail()
                      .out())
              .json();
      assertThat(report.at("/heap/collected").asBoolean()).isTrue();
      assertThat(report.get("suspects")).isEmpty();
      assertThat(report.at("/holders/0/holder").asText()).isEqualTo(holder);
      assertThat(attach(child, "status"))
          .containsPattern(
              "^running\nverdict: " + report.get("verdict").asText() + ", at \\d\\d:\\d\\d UTC");
    }
    assertThat(callers).isEmptyDirectory();
  }

  @Tag("ci")
  @Test
  void theMxBeanAndStatusGiveTheLatestLeak() throws Exception {
    ObjectName name = new ObjectName("dev.linger:type=LeakProfiler");
    Jvm sessions =
        Jvm.of(Jdk.current(), Sessions.class)
            .flags("-Xmx512m", "-Djava.rmi.server.hostname=127.0.0.1")
            .agent("jmx=true")
            .arguments("leak", 90)
            .in(home);
    long started = System.currentTimeMillis();
    try (Child child = sessions.start()) {
      // The agent writes its file when it first finds a leak, and this test asks for no search.
      for (int i = 0;
          i < 900 && !Files.exists(home.resolve("linger-" + child.pid() + ".jfr"));
          i++) {
        Thread.sleep(100);
      }
      try (JMXConnector connector = connect(child)) {
        MBeanServerConnection server = connector.getMBeanServerConnection();
        for (int i = 0; i < 600 && !server.isRegistered(name); i++) {
          Thread.sleep(50);
        }
        CompositeData leak = ((CompositeData[]) server.getAttribute(name, "Leaks"))[0];

        assertThat(server.getAttribute(name, "Verdict")).isEqualTo("leak");
        assertThat(leak.get("holder")).isEqualTo(Sessions.class.getName() + ".OPEN");
        assertThat(leak.get("ownFrame")).asString().contains("Sessions.open:");
        // Each step keeps ten sessions of about 4 KB. A busy machine makes fewer steps.
        double fullPace = Workload.STEPS_PER_SECOND * 10 * 4_100.0;
        long rate = (Long) leak.get("growthBytesPerSecond");
        long size = (Long) leak.get("liveBytes");
        assertThat((double) rate).isBetween(fullPace / 3, fullPace * 1.5);
        long age = (Long) server.getAttribute(name, "JudgedAt") - started;
        // 270 more are open at any time, and a counted size may be a tenth off.
        assertThat((double) size)
            .isBetween(2.0 * rate, 1.1 * (fullPace * age / 1000 + 270 * 4_100));
        assertThat((Long) leak.get("secondsUntilFull"))
            .isCloseTo(((512L << 20) - size) / rate, withinPercentage(20));
        assertThat((Long) server.getAttribute(name, "CpuMillis"))
            .isBetween(1L, System.currentTimeMillis() - started);
      }
      assertThat(attach(child, "status")).contains("verdict: leak", "held by Sessions.OPEN");
    }
  }

  @Test
  void aBadOptionLeavesTheTargetUntouched() {
    try (Child child = ready(service(Jdk.newest()))) {
      assertRefused(
          shell.linger("attach", child.pid(), "start", "gc=sometimes"),
          "sometimes",
          "true, false, auto");
      assertThat(child.finish().err()).isEqualTo("goodbye\n");
    }
  }

  @Test
  void aProcessThatIsNoJvmIsRefusedAndSurvives() {
    try (Child cat = shell.start("cat")) {
      assertRefused(shell.linger("attach", cat.pid(), "status"), "not a JVM");
      assertThat(cat.ask("alive")).isEqualTo("alive");

      cat.finish();
      assertRefused(shell.linger("native", cat.pid(), "summary"), "no process " + cat.pid());
    }
  }

  @Tag("ci")
  @Test
  void anotherUsersProcessIsRefused() {
    assumeTrue(
        Shell.isRoot() && Shell.has("setpriv"), "only root can start another user's process");
    try (Child cat = shell.start("setpriv", "--reuid=65534", "cat")) {
      cat.ask("started");
      assertRefused(shell.linger("attach", cat.pid(), "start"), "another user");
    }
  }

  @Tag("ci")
  @Test
  void disabledAttachIsRefusedWithoutASignal() {
    String flag = "-XX:+DisableAttachMechanism";
    try (Child byFlag = ready(service(Jdk.current()).flags(flag, "-XX:-UsePerfData"));
        Child byEnvironment = ready(service(Jdk.newest()).environment("JAVA_TOOL_OPTIONS", flag))) {
      for (Child child : new Child[] {byFlag, byEnvironment}) {
        assertRefused(shell.linger("attach", child.pid(), "start"), "attach is disabled");
        assertThat(child.finish().out()).isEqualTo("ready []\n");
      }
    }
  }

  @Tag("ci")
  @Test
  void theMxBeanOffersTheSameOperations() throws Exception {
    ObjectName name = new ObjectName("dev.linger:type=LeakProfiler");
    try (Child child = ready(service(Jdk.current()).agent("jmx=true", "interval=32k"));
        JMXConnector connector = connect(child)) {
      MBeanServerConnection server = connector.getMBeanServerConnection();
      for (int i = 0; i < 600 && !server.isRegistered(name); i++) {
        Thread.sleep(50);
      }
      server.invoke(name, "start", null, null);
      child.ask("heap");
      server.invoke(name, "suspend", null, null);
      assertThat(attach(child, "status")).startsWith("suspended");
      server.invoke(name, "resume", null, null);
      assertThat(server.getAttribute(name, "Running")).isEqualTo(true);

      Path file = home.resolve("jmx.jfr");
      server.invoke(
          name, "dump", new Object[] {file.toString()}, new String[] {"java.lang.String"});
      assertThat(Report.of(file).liveBytesAt("Service.keepOnHeap"))
          .isCloseTo(Service.KEPT_BYTES, withinPercentage(20));

      server.invoke(name, "stop", null, null);
      assertThat(attach(child, "status")).startsWith("stopped");
    }
  }

  @Tag("ci")
  @Test
  void theMxBeanIsOffByDefault() throws Exception {
    try (Child child = ready(service(Jdk.current()).agent());
        JMXConnector connector = connect(child)) {
      assertThat(attach(child, "start")).startsWith("running");
      assertThat(connector.getMBeanServerConnection().getDomains())
          .contains("java.lang")
          .doesNotContain("dev.linger");
    }
  }

  /** Connects as JConsole does to a local process. */
  @SuppressWarnings("BanJNDI") // The address is that of this test's own child.
  private static JMXConnector connect(Child child) throws Exception {
    VirtualMachine jvm = VirtualMachine.attach(Long.toString(child.pid()));
    try {
      return JMXConnectorFactory.connect(new JMXServiceURL(jvm.startLocalManagementAgent()));
    } finally {
      jvm.detach();
    }
  }
}
