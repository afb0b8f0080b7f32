package dev.linger.bench.overhead;

/** The ways in which a measured JVM is started. */
enum Column {
  /** What every ratio is taken to. */
  PLAIN("Plain JVM"),
  NOISE("Second plain JVM"),
  EMPTY("Empty agent"),
  LINGER("Linger"),
  BYTECODE("Linger, bytecode"),
  STOPPED("Linger stopped"),
  JFR("JFR OldObjectSample"),
  ASYNC("async-profiler"),
  PROFILE("JFR settings=profile");

  private final String label;

  Column(String label) {
    this.label = label;
  }

  boolean samplesWithLinger() {
    return this == LINGER || this == BYTECODE;
  }

  String label() {
    return label;
  }
}
