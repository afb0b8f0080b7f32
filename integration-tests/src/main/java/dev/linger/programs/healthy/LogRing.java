package dev.linger.programs.healthy;

import dev.linger.programs.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A logger's ring of reusable events, whose buffers grow when they are used and never shrink. Most
 * grow in the first lap, which takes under a second, and the rest in the next few. Modelled on
 * https://github.com/apache/logging-log4j2/issues/3569.
 */
public final class LogRing {
  private static final int PER_STEP = 400;
  private static final List<Event> RING = Stream.generate(Event::new).limit(32_768).toList();
  private static final List<String> KEYS =
      Stream.iterate("k", key -> key + "k").limit(200).toList();

  private static final class Event {
    final List<String> context = new ArrayList<>();
  }

  private LogRing() {}

  public static void main(String[] args) throws Exception {
    Random requests = new Random(1);
    new Workload(args)
        .run(
            step -> {
              for (int i = 0; i < PER_STEP; i++) {
                Event event = RING.get((PER_STEP * step + i) % RING.size());
                event.context.clear();
                event.context.addAll(requests.nextInt(4) == 0 ? KEYS.subList(0, 20) : KEYS);
              }
            });
  }
}
