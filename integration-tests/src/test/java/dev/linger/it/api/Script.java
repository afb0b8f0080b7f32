package dev.linger.it.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Emission;
import dev.linger.events.Sample;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Emissions;
import java.nio.file.Path;

/** What the tests that steer a {@link Puppet} have in common. */
final class Script {
  static final String RUNNING = "running=true suspended=false";
  static final String SUSPENDED = "running=false suspended=true";
  static final String STOPPED = "running=false suspended=false";

  private Script() {}

  /** Sends commands, each of which must succeed. */
  static void perform(Child puppet, String... commands) {
    for (String command : commands) {
      assertThat(puppet.ask(command)).as(command).isIn("ok", "true");
    }
  }

  static Emission dump(Child puppet, Path file) {
    perform(puppet, "gc", "dump " + file);
    return Emissions.lastIn(file);
  }

  static void assertKept(Emission emission, String command) {
    long bytes =
        Emissions.madeAt(emission, "Puppet." + command).stream().mapToLong(Sample::weight).sum();
    assertThat(bytes).as(command).isCloseTo(Puppet.KEPT_BYTES, withinPercentage(20));
  }

  static void assertUnseen(Emission emission, String command) {
    assertThat(Emissions.madeAt(emission, "Puppet." + command).size()).as(command).isZero();
  }

  /** Ends the puppet, which must have had nothing to complain of. */
  static void finishQuietly(Child puppet) {
    assertThat(puppet.finish().orFail().err()).isEmpty();
  }
}
