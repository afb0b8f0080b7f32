package dev.linger.events.verdict.measure;

/** A clock by which windows are cut. Times are milliseconds since sampling started. */
public interface Timeline {
  Timeline WALL =
      new Timeline() {
        @Override
        public double reading(long time) {
          return (double) time;
        }

        @Override
        public long time(double reading) {
          return Math.round(reading);
        }
      };

  /** What the clock showed at a time. */
  double reading(long time);

  /** When it showed a reading. */
  long time(double reading);
}
