package dev.linger.agent.chains;

import static dev.linger.agent.chains.ReflectedHeap.traverse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"UnusedVariable", "JdkObsolete"}) // Only the walk reads these fields.
class WalkTest {
  private final Walked.Setup setup = new Walked.Setup();

  private record Service(Object first, Object second) {}

  private record Pair(Object left, Object right) {}

  private record Wrapper(Object inner) {}

  private record Session(String name, Object state) {}

  private static final class Node {
    Node next;
    Node previous;
    Object load;
  }

  @Property(tries = 40, seed = "12")
  void itCountsWhatAPlainTraversalCounts(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 6000) int size) {
    Object graph = graph(new Random(seed), size);
    Walked walked = setup.from(graph);
    assertThat(walked.complete()).isTrue();
    assertThat(walked.total()).isEqualTo(traverse(graph));
    assertThat(walked.holders().stream().mapToLong(Holder::liveBytes).sum())
        .isEqualTo(walked.total().bytes());
  }

  @Property(tries = 40, seed = "13")
  void withTooLittleRoomItIsExactOrSaysThatItIsNot(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 6000) int size) {
    Object graph = graph(new Random(seed), size);
    setup.capacity = 128;
    Walked walked = setup.from(graph);
    assertThat(walked.total().bytes()).isLessThanOrEqualTo(traverse(graph).bytes());
    assertThat(walked.complete()).isEqualTo(walked.total().equals(traverse(graph)));
  }

  @Property(tries = 25, seed = "14")
  void aCutHolderRetainsWhatNothingElseLeadsTo(@ForAll long seed) {
    Random random = new Random(seed);
    List<Object> parts = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      parts.add(graph(random, 100));
    }
    List<Object> some = new ArrayList<>(parts.subList(0, random.nextInt(30)));
    Service service = new Service(parts, some);
    setup.cut = Set.of(Service.class.getName() + ".first");
    assertThat(setup.from(service).retained())
        .isEqualTo(traverse(parts, some).bytes() - traverse(some).bytes());
  }

  /** Nodes, arrays and maps that refer to each other at random: cycles, and much sharing. */
  private static Object graph(Random random, int size) {
    List<Object> all = new ArrayList<>();
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      nodes.add(new Node());
      all.add(nodes.get(i));
      all.add(random.nextInt(400) == 0 ? new Object[random.nextInt(9000)] : new long[i % 7]);
    }
    for (Object object : all) {
      if (object instanceof Node node) {
        node.next = nodes.get(random.nextInt(size));
        node.previous = random.nextBoolean() ? null : nodes.get(random.nextInt(size));
        node.load = all.get(random.nextInt(all.size()));
      } else if (object instanceof Object[] array) {
        for (int i = 0; i < array.length; i += 1 + random.nextInt(5)) {
          array[i] = random.nextBoolean() ? "text " + i : all.get(random.nextInt(all.size()));
        }
      }
    }
    return new Service(nodes.get(0), fill(new HashMap<>(), size / 4, all::get));
  }

  private static Map<Object, Object> fill(
      Map<Object, Object> map, int entries, IntFunction<Object> values) {
    for (int i = 0; i < entries; i++) {
      map.put(1000L + i, values.apply(i));
    }
    return map;
  }

  private static Session session(int number) {
    return new Session("session " + number, new byte[number % 100]);
  }

  private static Node list(int length) {
    Node head = new Node();
    for (int i = 1; i < length; i++) {
      head.previous = new Node();
      head.previous.next = head;
      head = head.previous;
      head.load = new int[4];
    }
    return head;
  }

  @Test
  void listsTreesAndMapsFarLargerThanItsFrontierAreCountedExactly() {
    LinkedList<Object> linked = new LinkedList<>();
    for (int i = 0; i < 50_000; i++) {
      linked.add(session(i));
    }
    for (Object large :
        List.of(
            linked,
            list(100_000),
            fill(new TreeMap<>(), 50_000, WalkTest::session),
            fill(new LinkedHashMap<>(), 50_000, WalkTest::session),
            fill(new ConcurrentHashMap<>(), 50_000, WalkTest::session))) {
      Walked walked = setup.from(new Service(large, null));
      assertThat(walked.complete()).isTrue();
      assertThat(walked.holder(".first").liveBytes()).isEqualTo(traverse(large).bytes());
    }
  }

  @Test
  void aQueueIsCountedAlthoughItsConsumerOvertakesTheWalk() {
    setup.capacity = 1 << 16;
    for (Queue<Object> queue :
        List.<Queue<Object>>of(new LinkedBlockingQueue<>(), new ConcurrentLinkedQueue<>())) {
      for (int i = 0; i < 20_000; i++) {
        queue.add(session(i));
      }
      setup.meanwhile =
          () -> {
            while (20_000 - queue.size() < setup.met / 25) {
              queue.poll();
            }
          };

      Walked walked =
          setup.from(new Service(queue, fill(new TreeMap<>(), 10_000, WalkTest::session)));

      assertThat(queue).hasSizeGreaterThan(5_000);
      assertThat(walked.holder(".first").liveBytes())
          .isGreaterThanOrEqualTo(traverse(queue).bytes());
    }
  }

  @Test
  void aLinkedListThatTurnsOverIsCountedWithWhatWasAddedBehindTheWalk() {
    setup.capacity = 1 << 16;
    @SuppressWarnings("JdkObsolete")
    Queue<Object> list = new LinkedList<>();
    for (int i = 0; i < 20_000; i++) {
      list.add(session(i));
    }
    int[] replaced = {0};
    setup.meanwhile =
        () -> {
          while (replaced[0] < setup.met / 25) {
            list.remove();
            list.add(session(replaced[0]++));
          }
        };

    Walked walked = setup.from(new Service(list, fill(new TreeMap<>(), 10_000, WalkTest::session)));

    assertThat(replaced[0]).isGreaterThan(4_000);
    assertThat(walked.holder(".first").liveBytes())
        .isCloseTo(traverse(list).bytes(), withinPercentage(10));
  }

  @ParameterizedTest
  @ValueSource(ints = {384, 1_536, 12_288})
  void aMapThatDoublesItsTableUnderTheWalkIsCountedWhole(int threshold) {
    Map<Integer, Object> map;
    Walked walked;
    // A walk that a collection has disturbed is repeated with a map that has yet to double.
    do {
      Map<Integer, Object> full = new HashMap<>();
      IntConsumer open = i -> full.put(i, new Session(null, new long[100]));
      IntStream.range(0, threshold).forEach(open);
      setup.meanwhile =
          () -> {
            if (setup.met > threshold / 3) {
              open.accept(threshold);
            }
          };
      map = full;
      walked = setup.once(new Service(map, null));
    } while (walked.lostMarks() > 0);

    assertThat(map).hasSize(threshold + 1);
    assertThat(walked.holder(".first").liveBytes())
        .isCloseTo(traverse(map).bytes(), withinPercentage(2));
  }

  @Test
  void anArrayInAFieldHasItsElementsForEntries() {
    Object[] partitions = new Object[300];
    Arrays.setAll(partitions, i -> i < 271 ? new Session(null, new long[100]) : null);

    assertThat(setup.from(new Service(null, partitions)).holder(".second").entries())
        .isEqualTo(271);
  }

  @Test
  void itHasNoneIfOneObjectMarksItsFreeSlots() {
    Object unset = new Object();
    Object[] slots = new Object[300];
    Arrays.setAll(slots, i -> i < 100 ? new Session(null, new long[100]) : unset);

    assertThat(setup.from(new Service(null, slots)).holder(".second").entries()).isNegative();
  }

  @Test
  void aHolderHasItsPathItsEntriesAndItsCommonestTypes() {
    Set<Object> sessions = new HashSet<>();
    for (int i = 0; i < 5000; i++) {
      sessions.add(new Session(null, new long[100]));
    }
    Holder holder = setup.from(new Service(null, new Wrapper(sessions))).holders().get(0);
    assertThat(holder.name()).isEqualTo(Wrapper.class.getName() + ".inner");
    assertThat(holder.path().lines())
        .containsExactly("the test", Service.class.getName() + ".second", holder.name());
    assertThat(holder.entries()).isEqualTo(5000);
    assertThat(holder.accuracy()).isEqualTo(Holder.Accuracy.COUNTED);
    assertThat(holder.types().get(0)).isEqualTo("long[]");
    assertThat(holder.typeObjects().get(0)).isEqualTo(5000);
    assertThat(holder.typeBytes().get(0)).isEqualTo(5000 * 816);
  }

  @Test
  void twoInstancesOfOneWrapperAreTwoHolders() {
    Service service = new Service(new Wrapper(new byte[1008]), new Wrapper(new byte[2032]));
    assertThat(setup.from(service).holders())
        .extracting(Holder::liveBytes)
        .startsWith(2048L, 1024L);
  }

  @Test
  void aSamplesPathNamesTheHolderThatItsBytesCountFor() {
    Map<Object, Object> sessions = fill(new HashMap<>(), 20_000, WalkTest::session);
    setup.target = ((Session) sessions.get(15_000L)).state();
    Walked walked = setup.from(new Service(new Wrapper(sessions), null));
    assertThat(walked.path().map(RootPath::holder)).contains(walked.holders().get(0).name());
  }

  @Test
  void whatOnlySoftReferencesHoldIsApartAndWeakOnesHoldNothing() {
    byte[] soft = new byte[100_000];
    byte[] weak = new byte[200_000];
    setup.target = soft;
    Walked walked = setup.from(new Service(new SoftReference<>(soft), new WeakReference<>(weak)));
    assertThat(walked.path().map(RootPath::soft)).contains(true);
    assertThat(walked.holders().get(0).path().soft()).isTrue();
    assertThat(walked.holders().get(0).liveBytes()).isEqualTo(ReflectedHeap.sizeOf(soft));
    assertThat(walked.total().bytes()).isLessThan(weak.length);
  }

  @Test
  void shortOfTimeAHugeHolderIsEstimatedAndStarvesNoSmallOne() {
    Object huge = fill(new HashMap<>(), 200_000, WalkTest::session);
    Object small = fill(new HashMap<>(), 4000, WalkTest::session);
    setup.mostObjects = 150_000;
    Walked walked = setup.from(new Service(huge, new Wrapper(small)));
    assertThat(walked.holder(".inner").liveBytes()).isEqualTo(traverse(small).bytes());
    assertThat(walked.holder(".inner").accuracy()).isEqualTo(Holder.Accuracy.COUNTED);
    assertEstimates(walked.holder(".first"), huge);
  }

  @Test
  void neitherLinksBetweenElementsNorWhatTheyShareAreScaledUp() {
    List<Object> shared = List.of(new byte[3 << 20], new byte[3 << 20], new byte[3 << 20]);
    Object sharing = fill(new HashMap<>(), 200_000, i -> new Session("s" + i, shared.get(i % 3)));
    List<Node> nodes = new ArrayList<>();
    for (Node node = list(200_000); node != null; node = node.next) {
      nodes.add(node);
    }
    Collections.shuffle(nodes, new Random(1));
    Object linked = fill(new ConcurrentHashMap<>(), nodes.size(), nodes::get);
    Map<Object, Object> shuffled = new LinkedHashMap<>();
    new Random(1).longs(200_000).forEach(key -> shuffled.put(key, session(shuffled.size())));
    setup.mostObjects = 900_000;
    Walked walked = setup.from(new Service(sharing, new Pair(linked, shuffled)));
    assertEstimates(walked.holder(".first"), sharing);
    assertEstimates(walked.holder(".left"), linked);
    assertEstimates(walked.holder(".right"), shuffled);
  }

  private static void assertEstimates(Holder holder, Object held) {
    assertThat(holder.accuracy()).isEqualTo(Holder.Accuracy.ESTIMATED);
    assertThat(holder.liveBytes()).isCloseTo(traverse(held).bytes(), withinPercentage(10));
  }

  @Test
  void aListThatIsTooLongForTheTimeIsALowerBoundAndStarvesNothing() {
    Object map = fill(new HashMap<>(), 4000, WalkTest::session);
    setup.mostObjects = 100_000;
    Walked walked = setup.from(new Service(list(200_000), new Wrapper(map)));
    assertThat(walked.holder(".first").accuracy()).isEqualTo(Holder.Accuracy.AT_LEAST);
    assertThat(walked.holder(".inner").liveBytes()).isEqualTo(traverse(map).bytes());
  }

  @Test
  void aLargeGraphThatIsLinkedThroughSeveralClassesStarvesNothing() {
    Random random = new Random(1);
    List<Node> nodes = new ArrayList<>();
    while (nodes.size() < 100_000) {
      nodes.add(new Node());
    }
    for (Node node : nodes) {
      node.load = new Pair(nodes.get(random.nextInt(100_000)), nodes.get(random.nextInt(100_000)));
    }
    Object map = fill(new HashMap<>(), 4000, WalkTest::session);
    setup.capacity = 1 << 16;
    setup.mostObjects = 100_000;
    Walked walked = setup.from(new Service(nodes.get(0), new Wrapper(map)));
    assertThat(walked.holder(".inner").liveBytes()).isEqualTo(traverse(map).bytes());
  }

  @Test
  void whatTheApplicationLetsGoOfMeanwhileCanBeCollected() {
    Object[] root = {fill(new HashMap<>(), 50_000, WalkTest::session)};
    WeakReference<Object> value = new WeakReference<>(((Map<?, ?>) root[0]).get(30_000L));
    int[] checks = {0};
    boolean[] collected = {false};
    setup.meanwhile =
        () -> {
          if (++checks[0] == 20) {
            root[0] = null;
            System.gc();
            collected[0] = value.refersTo(null);
          }
        };
    setup.once(root);
    assertThat(collected[0]).isTrue();
  }

  @Test
  void aCollectionInTheMiddleHidesNothingAndTheWalkKnowsHowMuchItMayHaveCountedTwice() {
    Service service = new Service(list(50_000), fill(new HashMap<>(), 20_000, WalkTest::session));
    int[] checks = {0};
    setup.meanwhile =
        () -> {
          if (++checks[0] == 20) {
            System.gc();
          }
        };
    Walked walked = setup.once(service);
    long objects = traverse(service).objects();
    assertThat(checks[0]).isGreaterThan(20);
    assertThat(walked.total().objects()).isBetween(objects, objects + walked.lostMarks());
  }
}
