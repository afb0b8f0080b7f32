package dev.linger.it.explain;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Cli;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Report;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Has heap dumps written and read. */
final class Dumps {
  private Dumps() {}

  static Path of(Jdk jdk, Child child, Path file, String... options) {
    Stream<Object> command =
        Stream.of(
                Stream.<Object>of(child.pid(), "GC.heap_dump"),
                Stream.<Object>of((Object[]) options),
                Stream.<Object>of(file))
            .flatMap(part -> part);
    jdk.run("jcmd", command.toArray()).orFail();
    return file;
  }

  /** The JSON of {@code linger heap}. */
  static JsonNode heap(Object... arguments) {
    Object[] command =
        Stream.concat(Stream.of("heap", "-f", "json"), Stream.of(arguments)).toArray();
    return Report.parse(Cli.run(command).orFail().out()).json();
  }
}
