package dev.linger.analyzer.process;

import com.sun.tools.attach.VirtualMachine;
import dev.linger.analyzer.Refusal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A process that is safe to attach to. An attach begins with SIGQUIT, which ends any process that
 * is not a JVM waiting for it, and older JDKs send it without looking.
 *
 * @param temporary its folder for temporary files, as this process sees it
 * @param ownTemporary the same folder as it sees it, which differs in a container
 * @param hasOnlyPrivateTemporary whether it has its own {@code /tmp}, but the process id seen here
 */
record Target(long pid, Path temporary, Path ownTemporary, boolean hasOnlyPrivateTemporary) {
  private static final Path PROC = Path.of("/proc");
  private static final int SIGQUIT = 3;

  static Target of(long pid) throws IOException {
    ProcessHandle process =
        ProcessHandle.of(pid)
            .filter(found -> pid > 0)
            .orElseThrow(() -> new Refusal("there is no process " + pid));
    if (Files.exists(PROC.resolve("self/status"))) {
      return onLinux(process);
    }
    if (!process.info().user().equals(ProcessHandle.current().info().user())) {
      throw foreign(process, "?");
    }
    if (VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals(Long.toString(pid)))) {
      throw new Refusal("process " + pid + " is not a JVM that accepts an attach");
    }
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    return new Target(pid, temporary, temporary, /* hasOnlyPrivateTemporary= */ false);
  }

  private static Target onLinux(ProcessHandle process) throws IOException {
    long pid = process.pid();
    Path folder = PROC.resolve(Long.toString(pid));
    Status status = Status.of(folder);
    if (!status.word("Tgid", 0).equals(Long.toString(pid))) {
      throw new Refusal(pid + " is a thread of process " + status.word("Tgid", 0));
    }
    if (!status.word("Uid", 1).equals(Status.of(PROC.resolve("self")).word("Uid", 1))) {
      throw foreign(process, status.word("Uid", 1));
    }
    try (Stream<String> maps = Files.lines(folder.resolve("maps"), StandardCharsets.ISO_8859_1)) {
      if (maps.noneMatch(mapping -> mapping.contains("/libjvm.so"))) {
        throw new Refusal("process " + pid + " is not a JVM");
      }
    }
    if (status.word("State", 0).equalsIgnoreCase("T")) {
      throw new Refusal("process " + pid + " is stopped; continue it first");
    }
    List<String> arguments = flagsIn(folder.resolve("environ"));
    arguments.addAll(List.of(process.info().arguments().orElse(new String[0])));
    if (arguments.lastIndexOf("-XX:+DisableAttachMechanism")
        > arguments.lastIndexOf("-XX:-DisableAttachMechanism")) {
      throw disabled(pid);
    }
    Path temporary = folder.resolve("root/tmp");
    boolean listening = Files.exists(temporary.resolve(".java_pid" + status.innermostPid()));
    long caught = Long.parseUnsignedLong(status.word("SigCgt", 0), 16);
    if (!listening && (caught & (1L << (SIGQUIT - 1))) == 0) {
      throw new Refusal("JVM " + pid + " is still starting, or does not accept an attach");
    }
    Path tmp = Path.of("/tmp");
    boolean samePid = status.innermostPid().equals(Long.toString(pid));
    return new Target(pid, temporary, tmp, samePid && !Files.isSameFile(temporary, tmp));
  }

  /** The words of the variables from which a JVM takes flags before its command line. */
  private static List<String> flagsIn(Path environment) throws IOException {
    return Stream.of(Files.readString(environment, StandardCharsets.ISO_8859_1).split("\0", -1))
        .filter(entry -> entry.matches("(?s)(JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS)=.*"))
        .flatMap(entry -> Stream.of(entry.split("[=\\s\"']+", -1)))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  static Refusal disabled(long pid) {
    return new Refusal(
        "attach is disabled in JVM " + pid + " (-XX:+DisableAttachMechanism); use -javaagent");
  }

  private static Refusal foreign(ProcessHandle process, String uid) {
    return new Refusal(
        "process %s belongs to another user (%s); run linger as that user"
            .formatted(process.pid(), process.info().user().orElse("uid " + uid)));
  }

  /** The name by which the target knows a file under {@link #temporary}. */
  Path ownName(Path file) {
    return ownTemporary.resolve(temporary.relativize(file));
  }

  /** The lines of {@code /proc/PID/status}, in words. */
  private record Status(Map<String, List<String>> fields) {
    static Status of(Path process) throws IOException {
      return new Status(
          Files.readAllLines(process.resolve("status"), StandardCharsets.ISO_8859_1).stream()
              .map(line -> List.of(line.split(":?\\s+", -1)))
              .collect(
                  Collectors.toMap(
                      words -> words.get(0),
                      words -> words.subList(1, words.size()),
                      (a, b) -> a)));
    }

    String word(String field, int index) {
      return fields.getOrDefault(field, List.of("0", "0")).get(index);
    }

    String innermostPid() {
      List<String> pids = fields.getOrDefault("NSpid", List.of(word("Pid", 0)));
      return pids.get(pids.size() - 1);
    }
  }
}
