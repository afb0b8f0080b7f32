package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessGaugesTest {
  @TempDir Path root;

  private ProcessGauges gauges() {
    return new ProcessGauges(root.toFile(), () -> 0);
  }

  private void write(String file, String... lines) throws IOException {
    Path path = root.resolve(file);
    Files.createDirectories(path.getParent());
    Files.writeString(path, String.join("\n", lines) + "\n");
  }

  @Test
  void memoryLeavesOutFiles() throws IOException {
    write(
        "proc/self/status",
        "VmRSS:\t 990000 kB",
        "RssAnon:\t   50000 kB",
        "RssFile:\t  40000 kB",
        "RssShmem:\t 900000 kB",
        "Threads:\t31");
    assertThat(gauges().status())
        .isEqualTo(new ProcessGauges.Status(50_000L * 1024, 900_000L * 1024, 31));
  }

  @Test
  void theLimitIsTheLowestOnTheWayUpAUnifiedHierarchy() throws IOException {
    write("proc/meminfo", "MemTotal:  8000000 kB");
    write("proc/self/cgroup", "0::/pod/box");
    write("sys/fs/cgroup/pod/box/memory.max", "max");
    write("sys/fs/cgroup/pod/memory.max", "500000000");
    write("sys/fs/cgroup/pod/box/pids.max", "4096");

    assertThat(gauges().memoryLimit()).isEqualTo(500_000_000);
    assertThat(gauges().threadLimit()).isEqualTo(4096);
  }

  @Test
  void aContainerOfTheFirstVersionSeesItsOwnGroupAsTheRoot() throws IOException {
    write("proc/meminfo", "MemTotal:  8000000 kB");
    write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc", "4:memory:/docker/abc");
    write("sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456");
    assertThat(gauges().memoryLimit()).isEqualTo(256 << 20);

    write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
    assertThat(gauges().memoryLimit()).isEqualTo(-1);
  }

  @Test
  void theDescriptorLimitIsTheSoftOne() throws IOException {
    write(
        "proc/self/limits",
        "Max processes   100   100   processes",
        "Max open files            1024                 4096                 files");

    assertThat(gauges().descriptorLimit()).isEqualTo(1024);
  }

  @Test
  void withoutLinuxNothingIsKnown() {
    assertThat(gauges().status()).isEqualTo(ProcessGauges.Status.UNKNOWN);
    assertThat(gauges().descriptors()).isEqualTo(-1);
    assertThat(gauges().memoryLimit()).isEqualTo(-1);
  }
}
