package dev.linger.bench.overhead;

import dev.linger.LeakProfiler;

/** The measured JVM's end of the conversation with a {@link Fork}. */
final class Answers {
  /** Sets answers apart from whatever a profiler prints. */
  static final String MARK = "= ";

  interface Body {
    void run() throws Exception;
  }

  private Answers() {}

  /** Runs the body, and halts: a profiler's work at exit is no part of any figure. */
  static void serve(Body body) {
    try {
      body.run();
      System.out.println("running=" + LeakProfiler.isRunning());
      Runtime.getRuntime().halt(0);
    } catch (Throwable e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  static void answer(long... figures) {
    StringBuilder line = new StringBuilder(MARK);
    for (long figure : figures) {
      line.append(figure).append(' ');
    }
    System.out.println(line);
  }
}
