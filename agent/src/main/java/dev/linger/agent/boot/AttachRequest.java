package dev.linger.agent.boot;

import dev.linger.Options;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.function.BiFunction;

/**
 * One command from another process. The attach API carries a short argument and no answer, so the
 * two sides exchange properties files in a folder that the caller made.
 *
 * <p>{@code request} holds {@code command} and, as it needs them, {@code options}, {@code file},
 * {@code query}, {@code scale}, {@code class} and {@code examples}. {@code reply} holds {@code
 * output} or {@code error}.
 */
final class AttachRequest {
  private AttachRequest() {}

  static void serve(URI folder, Instrumentation instrumentation) throws IOException {
    Properties request = new Properties();
    try (InputStream in = Files.newInputStream(Path.of(folder).resolve("request"))) {
      request.load(in);
    }
    Properties reply = new Properties();
    try {
      reply.setProperty("output", run(request, instrumentation));
    } catch (IOException | RuntimeException | LinkageError e) {
      reply.setProperty("error", Agent.describe(e));
    }
    try (OutputStream out = Files.newOutputStream(Path.of(folder).resolve("reply"))) {
      reply.store(out, null);
    }
  }

  private static String run(Properties request, Instrumentation instrumentation)
      throws IOException {
    String command = request.getProperty("command", "");
    Options options = Options.parse(request.getProperty("options"));
    BiFunction<String, Object[], Object> engine = Agent.engine();
    boolean needsSampling = command.equals("dump") || command.equals("native");
    boolean fresh = engine == null || engine.apply("isUnused", new Object[0]).equals(true);
    if (command.equals("heap")) {
      return heap(request, options, instrumentation);
    }
    if (command.equals("start") || (needsSampling && fresh)) {
      if (options.samples() == 0) {
        throw new IllegalArgumentException("samples=0 disables the profiler");
      }
      engine = Agent.launch(options.with(Options.parse("start=true")), instrumentation);
    }
    if (engine == null) {
      return "stopped";
    }
    switch (command) {
      case "start", "status" -> {}
      case "stop", "suspend", "resume" -> {
        var unused = engine.apply(command, new Object[0]);
      }
      case "dump" -> {
        String given = request.getProperty("file");
        Object file = given == null ? engine.apply("file", new Object[0]) : Path.of(given);
        if (!engine.apply("dump", new Object[] {file, options.toString()}).equals(true)) {
          throw new IllegalStateException("Linger is stopped");
        }
        return file.toString();
      }
      case "native" -> {
        Object[] query = {
          request.getProperty("query", "summary"), request.getProperty("scale", "KB")
        };
        String answer = engine.apply("native.query", query).toString();
        if (answer.isEmpty()) {
          throw new IllegalStateException("Linger is stopped");
        }
        return answer;
      }
      default -> throw new IllegalArgumentException("unknown command '" + command + "'");
    }
    return engine.apply("status", new Object[0]).toString();
  }

  /** Loads an engine if there is none, and starts no sampler. */
  private static String heap(Properties request, Options options, Instrumentation instrumentation)
      throws IOException {
    String file = request.getProperty("file");
    if (file == null) {
      throw new IllegalArgumentException("heap needs a file");
    }
    BiFunction<String, Object[], Object> engine = Agent.engine();
    if (engine == null) {
      engine = Agent.launch(options.with(Options.parse("start=false")), instrumentation);
      var unused = engine.apply("forgetOptions", new Object[0]);
    }
    Object[] arguments = {
      Path.of(file),
      options.toString(),
      request.getProperty("class", ""),
      Integer.valueOf(request.getProperty("examples", "0"))
    };
    var unused = engine.apply("heap", arguments);
    return file;
  }
}
