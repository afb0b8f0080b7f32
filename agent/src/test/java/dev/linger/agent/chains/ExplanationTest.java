package dev.linger.agent.chains;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.linger.events.Branch;
import dev.linger.events.Breakdown;
import dev.linger.events.Emission;
import dev.linger.events.Explanation;
import dev.linger.events.Population;
import dev.linger.events.RootPath;
import dev.linger.events.State;
import dev.linger.events.heap.walk.Questions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("ArrayRecordComponent")
class ExplanationTest {
  private static final int TENANTS = 3_000;
  private static final int BACKLOG = 20_000;

  enum Phase {
    OPEN,
    CLOSED
  }

  record Order(byte[] body) {}

  record Link(Object item, Link next) {}

  record Tenant(Object inbox) {}

  record Service(Object entries) {}

  record Session(
      String name,
      Phase phase,
      boolean secure,
      AtomicBoolean expired,
      Object note,
      int balance,
      byte[] buffer) {}

  static Stream<Named<IntFunction<Object>>> inboxes() {
    return Stream.of(
        Named.of("an array", size -> new ArrayList<>(orders(size))),
        Named.of("a linked queue", size -> new ConcurrentLinkedQueue<>(orders(size))),
        Named.of(
            "a tree",
            size -> {
              Map<Long, Order> tree = new TreeMap<>();
              orders(size).forEach(order -> tree.put(1000L + tree.size(), order));
              return tree;
            }),
        Named.of(
            "the application's own links",
            size -> {
              Link first = null;
              for (Order order : orders(size)) {
                first = new Link(order, first);
              }
              return first;
            }));
  }

  private static List<Order> orders(int count) {
    return Stream.generate(() -> new Order(new byte[100])).limit(count).toList();
  }

  private static Explanation explain(Object entries, Questions questions) {
    Walked.Setup setup = new Walked.Setup();
    setup.questions = questions;
    setup.capacity = 1 << 16;
    return setup.from(new Service(entries)).explanations().get(0);
  }

  private static Breakdown breakdown(Object entries) {
    return explain(entries, Questions.USUAL).breakdowns().get(0);
  }

  private static Branch inbox(Breakdown breakdown) {
    return breakdown.branches().stream()
        .filter(branch -> branch.step().endsWith("Tenant.inbox"))
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @MethodSource("inboxes")
  void theOneInboxAmongThousandsThatHasMostIsMeasured(IntFunction<Object> inbox) {
    List<Tenant> tenants =
        IntStream.range(0, TENANTS)
            .mapToObj(i -> new Tenant(inbox.apply(i == 2_345 ? BACKLOG : 1)))
            .toList();
    long largest = ReflectedHeap.traverse(tenants.get(2_345).inbox()).bytes();

    Branch branch = inbox(breakdown(tenants));

    assertThat(branch.instances()).isEqualTo(TENANTS);
    assertThat(branch.largestBytes()).isEqualTo(largest);
    assertThat(branch.liveBytes())
        .isEqualTo(ReflectedHeap.traverse(tenants.stream().map(Tenant::inbox).toArray()).bytes());
  }

  @ParameterizedTest
  @MethodSource("inboxes")
  void noInboxStandsOutWhereAllAreAlike(IntFunction<Object> inbox) {
    Branch branch =
        inbox(breakdown(Stream.generate(() -> new Tenant(inbox.apply(300))).limit(100).toList()));

    assertThat(branch.largestBytes()).isCloseTo(branch.liveBytes() / 100, within(1_000L));
  }

  @Test
  void whatAllInstancesShareIsNotCalledOnesOwn() {
    List<Order> common = new ArrayList<>(orders(BACKLOG));
    List<Tenant> tenants =
        Stream.generate(() -> new Tenant(new Link(common, null))).limit(200).toList();

    assertThat(inbox(breakdown(tenants)).largestBytes()).isEqualTo(Emission.UNKNOWN);
  }

  @Test
  void aQueueIsNamedWithTheTypeOfItsEntries() {
    Breakdown breakdown =
        breakdown(
            IntStream.range(0, 50)
                .mapToObj(
                    i -> new Tenant(new ConcurrentLinkedQueue<>(orders(i == 7 ? BACKLOG : 0))))
                .toList());

    assertThat(breakdown.queue()).isEqualTo(ConcurrentLinkedQueue.class.getName());
    assertThat(inbox(breakdown).type()).isEqualTo(Order.class.getName());
    assertThat(inbox(breakdown).typeObjects()).isEqualTo(BACKLOG);
    assertThat(breakdown.mainPath().lines()).last().asString().endsWith("Order.body");
  }

  private static Map<String, Session> sessions() {
    Map<String, Session> sessions = new HashMap<>();
    for (int i = 0; i < 1_000; i++) {
      Object note = i == 500 ? "secret" : Phase.OPEN;
      sessions.put(
          "key-" + i,
          new Session(
              "name-" + i,
              i % 10 == 0 ? Phase.OPEN : Phase.CLOSED,
              false,
              new AtomicBoolean(true),
              note,
              1,
              new byte[500]));
    }
    return sessions;
  }

  @Test
  void booleansAndEnumsAreCountedAndNothingElse() {
    Breakdown breakdown = breakdown(sessions());
    long looked = 1_000 - RootPath.FEW;

    assertThat(breakdown.states())
        .allMatch(state -> state.type().equals(Session.class.getName()) && state.of() == looked)
        .extracting(State::field, State::value)
        .containsExactlyInAnyOrder(
            tuple("phase", "OPEN"),
            tuple("phase", "CLOSED"),
            tuple("secure", "false"),
            tuple("expired", "true"));
    assertThat(breakdown.states())
        .filteredOn(state -> state.value().equals("CLOSED"))
        .singleElement()
        .satisfies(state -> assertThat(state.objects()).isBetween(900L - RootPath.FEW, 900L));
    assertThat(breakdown.toString()).doesNotContain("secret", "key-", "name-");
  }

  @Test
  void theStateOfTheJdksTasksIsDecoded() {
    List<FutureTask<Object>> tasks =
        Stream.generate(() -> new FutureTask<>(Object::new)).limit(20_000).toList();
    tasks.forEach(task -> task.cancel(false));

    assertThat(breakdown(tasks).states()).extracting(State::value).containsExactly("CANCELLED");
  }

  @Test
  void examplesAreTheKeysOfAMapAndElseTheNamesOfEntries() {
    Questions questions = Questions.asked("", 3);

    assertThat(explain(sessions(), questions).breakdowns().get(0).examples())
        .hasSize(3)
        .allMatch(key -> key.startsWith("key-"));
    assertThat(
            explain(new ArrayList<>(sessions().values()), questions).breakdowns().get(0).examples())
        .hasSize(3)
        .allMatch(name -> name.startsWith("name-"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Order",
        "ExplanationTest.Order",
        "dev.linger.agent.chains.ExplanationTest$Order",
        "dev/linger/agent/chains/ExplanationTest$Order"
      })
  void theObjectsOfAClassAreListedByPath(String name) {
    List<Object> entries = new ArrayList<>(orders(30));
    entries.addAll(Stream.generate(() -> new Tenant(orders(10))).limit(20).toList());

    assertThat(explain(entries, Questions.asked(name, 0)).instances())
        .extracting(
            Population::objects, some -> some.path().passes(Tenant.class.getName() + ".inbox"))
        .containsExactly(tuple(200L, true), tuple(30L, false));
  }

  @Test
  void aWalkThatRanOutOfTimeDoesNotSayWhichInstanceIsLargest() {
    Walked.Setup setup = new Walked.Setup();
    setup.questions = Questions.USUAL;
    setup.mostObjects = 60_000;
    List<Tenant> tenants =
        Stream.generate(() -> new Tenant(new ArrayList<>(orders(BACKLOG)))).limit(10).toList();

    Walked walked = setup.from(new Service(tenants));

    assertThat(walked.complete()).isFalse();
    assertThat(inbox(walked.explanations().get(0).breakdowns().get(0)).largestBytes())
        .isEqualTo(Emission.UNKNOWN);
  }
}
