package dev.linger.it.catalog;

import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import java.util.List;
import java.util.stream.Stream;

/**
 * One way to run a program, and the right answer.
 *
 * @param leaks largest first; empty if the verdict must be healthy
 */
public record Case(
    String name,
    Class<?> program,
    List<KnownLeak> leaks,
    List<String> libraries,
    List<String> flags,
    int oldestJdk) {

  static Case of(Class<?> program, KnownLeak... leaks) {
    return new Case(program.getSimpleName(), program, List.of(leaks), List.of(), List.of(), 17);
  }

  Case variant(String suffix) {
    return new Case(name + "-" + suffix, program, leaks, libraries, flags, oldestJdk);
  }

  Case using(String... globs) {
    return new Case(name, program, leaks, List.of(globs), flags, oldestJdk);
  }

  Case withFlag(String flag) {
    List<String> more = Stream.concat(flags.stream(), Stream.of(flag)).toList();
    return new Case(name, program, leaks, libraries, more, oldestJdk);
  }

  Case since(int jdk) {
    return new Case(name, program, leaks, libraries, flags, jdk);
  }

  /** The same program, doing its work properly. */
  Case fixed() {
    return new Case(name + "-fixed", program, List.of(), libraries, flags, oldestJdk);
  }

  public boolean runsOn(Jdk jdk) {
    return jdk.feature() >= oldestJdk;
  }

  /** The command line, still without the agent. */
  public Jvm jvm(Jdk jdk) {
    return Jvm.of(jdk, program)
        .flags("-Xmx256m")
        .flags(flags)
        .libraries(libraries.toArray(String[]::new))
        .arguments(leaks.isEmpty() ? "fixed" : "leak");
  }

  @Override
  public String toString() {
    return name;
  }
}
