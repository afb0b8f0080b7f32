package dev.linger.analyzer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.linger.analyzer.format.Ink;
import java.io.ByteArrayOutputStream;
import java.util.stream.Stream;

/** How a command ended that ran in this JVM. */
record Result(int status, String out, String err) {
  static Result run(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            new Terminal(out, err, false, Ink.PLAIN),
            Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
