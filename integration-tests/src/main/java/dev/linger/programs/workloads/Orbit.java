package dev.linger.programs.workloads;

/** Vector arithmetic that allocates nothing once compiled: the worst case for a hook. */
final class Orbit implements Operation {
  private record Point(double x, double y) {
    Point plus(Point other) {
      return new Point(x + other.x, y + other.y);
    }

    Point times(double factor) {
      return new Point(x * factor, y * factor);
    }
  }

  private double phase;

  @Override
  public long run() {
    double sum = 0;
    for (int i = 0; i < 20_000; i++) {
      sum += energy(i + phase);
    }
    phase = (phase + 0.25) % 1;
    return (long) sum;
  }

  private static double energy(double time) {
    Point position = new Point(time, 1).plus(new Point(2, time).times(0.5));
    return position.x() * position.y();
  }
}
