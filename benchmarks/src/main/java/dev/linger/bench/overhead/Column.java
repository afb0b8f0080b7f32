package dev.linger.bench.overhead;

/** The ways in which a measured JVM is started. */
enum Column {
  /** What every ratio is taken to. */
  PLAIN("Plain JVM"),
  NOISE("Second plain JVM"),
  EMPTY("Empty agent"),
  LINGER("Linger"),
  /** It has searched the heap and written a recording before the workload warms up. */
  DUMPED("Linger, after a dump"),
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
    return this == LINGER || this == DUMPED || this == BYTECODE;
  }

  String label() {
    return label;
  }
}
