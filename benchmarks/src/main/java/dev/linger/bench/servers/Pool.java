package dev.linger.bench.servers;

import dev.linger.it.harness.Jdk;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Memory in use, as the JDK's own {@code jcmd} gives it. */
enum Pool {
  /** Live objects after a full collection, without the fillers that stand for dead space. */
  HEAP("GC.class_histogram", "^ *\\d+: +\\d+ +(\\d+) +(?!\\S*jdk\\.internal\\.vm\\.Filler)\\S", 1),

  /** The counter is as of the last collection, so {@link #HEAP} must be read first. */
  METASPACE("PerfCounter.print", "^sun\\.gc\\.metaspace\\.used=(\\d+)", 1),

  /** What glibc's {@code mallinfo} counts as allocated. */
  MALLOC("VM.info", "^C-Heap outstanding allocations: (\\d+)K", 1024);

  private final String command;
  private final String figure;
  private final int unit;

  Pool(String command, String figure, int unit) {
    this.command = command;
    this.figure = figure;
    this.unit = unit;
  }

  long usedBytes(Jdk jdk, long pid) {
    String output = jdk.run("jcmd", pid, command).orFail().out();
    List<MatchResult> figures =
        Pattern.compile(figure, Pattern.MULTILINE).matcher(output).results().toList();
    if (figures.isEmpty()) {
      throw new IllegalStateException("jcmd " + command + " gives no figure for " + this);
    }
    return unit * figures.stream().mapToLong(match -> Long.parseLong(match.group(1))).sum();
  }
}
