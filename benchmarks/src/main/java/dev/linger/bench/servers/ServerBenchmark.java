package dev.linger.bench.servers;

import dev.linger.bench.CommandLine;
import dev.linger.bench.Folders;
import dev.linger.bench.overhead.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/** Records real servers, or with {@code --judge} scores the recordings of an earlier run. */
public final class ServerBenchmark {
  private ServerBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    CommandLine line = CommandLine.forOneJdk();
    OptionSpec<Void> judge = line.flag("judge", "Score the kept recordings, and run no server");
    OptionSpec<Void> verbose = line.flag("verbose", "With --judge, print a line for each dump");
    OptionSpec<String> dir =
        line.texts("dir", "Folder of the recordings", Folders.TARGET.resolve("servers").toString());
    OptionSpec<String> only = line.texts("only", "Some of " + Server.ALL + ", as in a,b");
    OptionSpec<String> healthy = line.texts("healthy", "Time before the leak", "15m");
    OptionSpec<String> leaking = line.texts("leaking", "Time with the leak", "10m");
    OptionSpec<String> every = line.texts("every", "Time between dumps", "1m");
    OptionSet options = line.parse(args);
    Path folder = Path.of(options.valueOf(dir)).toAbsolutePath();
    List<Server> servers = options.has(only) ? named(options.valuesOf(only)) : Server.ALL;

    if (options.has(judge)) {
      System.exit(judge(servers, folder, options.has(verbose)) ? 0 : 1);
    }
    Schedule schedule =
        new Schedule(
            CommandLine.duration(options.valueOf(healthy)),
            CommandLine.duration(options.valueOf(leaking)),
            CommandLine.duration(options.valueOf(every)));
    for (Server server : servers) {
      if (Files.exists(folder.resolve(server.name()))) {
        throw CommandLine.refuse(
            folder.resolve(server.name())
                + " exists; add --judge, delete it or give another --dir");
      }
    }
    boolean complete = new Recorder(line.jdks(options).get(0), schedule, folder).record(servers);
    System.out.println("To score the recordings: ./benchmark servers --judge --dir " + folder);
    System.exit(complete ? 0 : 1);
  }

  /** Returns whether all servers had recordings that could be read. */
  private static boolean judge(List<Server> servers, Path folder, boolean verbose) {
    if (servers.stream().noneMatch(server -> Files.exists(folder.resolve(server.name())))) {
      throw CommandLine.refuse("no recordings of " + servers + " in " + folder);
    }
    boolean complete = true;
    Table table = Judge.table();
    for (Server server : servers) {
      try {
        List<Dump> dumps = Judge.read(server, folder.resolve(server.name()));
        if (verbose) {
          dumps.forEach(System.out::println);
          System.out.println();
        }
        table.add(Judge.row(server, dumps));
      } catch (IOException | RuntimeException e) {
        System.err.println(server + " could not be judged: " + e);
        complete = false;
      }
    }
    System.out.print(table);
    return complete;
  }

  private static List<Server> named(List<String> lists) {
    return lists.stream()
        .flatMap(list -> Stream.of(list.split(",", -1)))
        .distinct()
        .map(
            name ->
                Server.ALL.stream()
                    .filter(server -> server.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> CommandLine.refuse("no " + name + " among " + Server.ALL)))
        .toList();
  }
}
