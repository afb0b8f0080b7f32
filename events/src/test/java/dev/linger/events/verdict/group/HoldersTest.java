package dev.linger.events.verdict.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.RootPath;
import dev.linger.events.Step;
import dev.linger.events.verdict.common.Fingerprint;
import java.util.List;
import org.junit.jupiter.api.Test;

class HoldersTest {
  private static final Step EXCHANGES = field("Connection", "exchanges", 2);
  private static final Step PAYLOAD = field("Exchange", "payload", 4096);

  private final Holders holders = new Holders(List.of(), 0);

  private static Step field(String owner, String name, long instances) {
    return new Step(owner, name, Step.Role.FIELD, instances, false);
  }

  private static RootPath fromStatic(String name, Step one, Step two, Step three) {
    Step root = new Step("Main", name, Step.Role.STATIC, 1, false);
    return new RootPath(RootPath.Kind.STATIC, "", false, List.of(root, one, two, three));
  }

  private static RootPath fromThread(String name, Step... steps) {
    return new RootPath(RootPath.Kind.THREAD, "thread \"" + name + "\"", false, List.of(steps));
  }

  @Test
  void aHoldersFingerprintIsTheSameWhicheverWayLedToIt() {
    RootPath one = fromStatic("BROKER", field("Broker", "connections", 1), EXCHANGES, PAYLOAD);
    RootPath other = fromThread("transport-7", field("Task", "connection", 3), EXCHANGES, PAYLOAD);
    assertThat(one.holder()).isEqualTo(other.holder()).isEqualTo("Connection.exchanges");
    assertThat(holders.of(one).fingerprint()).isEqualTo(holders.of(other).fingerprint());
  }

  @Test
  void twoStaticInstancesOfOneWrapperHaveTheirOwn() {
    Step inner = field("Cache", "entries", 2);
    assertThat(holders.of(fromStatic("USERS", inner, PAYLOAD, PAYLOAD)).fingerprint())
        .isNotEqualTo(holders.of(fromStatic("ITEMS", inner, PAYLOAD, PAYLOAD)).fingerprint());
  }

  @Test
  void theFirstReleasesFingerprintCanStillBeWorkedOut() {
    RootPath path = fromStatic("BROKER", field("Broker", "connections", 1), EXCHANGES, PAYLOAD);
    assertThat(Fingerprint.former(path))
        .isEqualTo(
            Fingerprint.of(
                List.of("static Main.BROKER", "Broker.connections", "Connection.exchanges")));
  }

  @Test
  void aThreadLocalIsNamedByItsValueInEveryThreadOfAPool() {
    Step locals = field("java.lang.Thread", "threadLocals", 16);
    Step trail = new Step("Trail", "", Step.Role.THREAD_LOCAL, 1, false);
    RootPath path = fromThread("pool-1-thread-12", locals, trail, PAYLOAD);
    assertThat(path.holder()).isEqualTo("thread local Trail");
    assertThat(holders.of(path))
        .isEqualTo(holders.of(fromThread("pool-1-thread-3", locals, trail)));
    assertThat(fromThread("pool-1-thread-12", locals).holder())
        .isEqualTo("thread \"pool-#-thread-#\"");
  }

  @Test
  void nothingPilesUpBeforeTheFirstCollectionOfAPath() {
    Step table = new Step("Object[]", "", Step.Role.ELEMENT, 900, false);
    Step cache = field("Loader", "classes", 200);
    Step next = new Step("Node", "next", Step.Role.FIELD, 200, true);

    assertThat(
            Holders.beforeCollection(
                fromStatic("LAST", field("Script", "loader", 200), cache, table), 0))
        .isEqualTo(2);
    assertThat(Holders.beforeCollection(fromStatic("HEAD", next, cache, table), 0)).isZero();
  }
}
