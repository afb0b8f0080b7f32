package dev.linger.bench.overhead;

import dev.linger.LeakProfiler;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * One escaping allocation under the real agent, on each path through the hook. Runs from the
 * repository's root, and takes JMH's own arguments.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
    value = 2,
    jvmArgs = {"-XX:+UseG1GC", "-Xms512m", "-Xmx512m"})
@State(Scope.Thread)
public class HookBenchmark {
  private static final String AGENT =
      "-javaagent:agent/target/linger-agent.jar=file=benchmarks/target/hook.jfr,"
          + "sampler=bytecode,";

  public static void main(String[] arguments) throws IOException {
    org.openjdk.jmh.Main.main(arguments);
  }

  @Benchmark
  public Object plain() {
    return new Object();
  }

  @Benchmark
  @Fork(jvmArgsAppend = AGENT + "start=false")
  public Object stopped() {
    return new Object();
  }

  /** The countdown, which runs out once in 64 million objects. */
  @Benchmark
  @Fork(jvmArgsAppend = AGENT + "interval=1g,quiet=false")
  public Object fastPath() {
    return new Object();
  }

  /** Every object is sampled. A full recorder thins itself, so not each one costs a stack. */
  @Benchmark
  @Fork(jvmArgsAppend = AGENT + "interval=1,quiet=false")
  public Object slowPath() {
    return new Object();
  }

  /** An agent that has turned itself off must not pass for a cheap one. */
  @TearDown
  public void checkAgent(BenchmarkParams params) {
    if (LeakProfiler.isRunning() != params.getBenchmark().endsWith("Path")) {
      throw new IllegalStateException("Linger is " + LeakProfiler.status());
    }
  }
}
