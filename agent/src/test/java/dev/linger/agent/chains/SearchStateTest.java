package dev.linger.agent.chains;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.agent.host.RoomGauge;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class SearchStateTest {
  private static final long HEAP = 1000;

  private final Walked.Setup setup = new Walked.Setup();
  private final Object[] root = {tree()};
  private int readings;

  private static Map<Long, Long> tree() {
    Map<Long, Long> tree = new TreeMap<>();
    for (long key = 1000; key < 100_000; key++) {
      tree.put(key, key);
    }
    return tree;
  }

  /** The heap has room for twenty readings of the gauge, and then what this gives. */
  private void runOutInTheMiddle(LongSupplier free) {
    setup.room = new RoomGauge(HEAP, () -> ++readings < 20 ? HEAP : free.getAsLong(), () -> 0);
  }

  @Test
  void aSearchLetsGoOfADroppedTreeIfCollectionsMakeNoRoom() {
    WeakReference<Object> leaf = new WeakReference<>(((Map<?, ?>) root[0]).get(99_999L));
    boolean[] freedDuringTheSearch = {false};
    // The walk reads its clock right after it has given way.
    setup.meanwhile =
        () -> {
          if (root[0] == null) {
            System.gc();
            freedDuringTheSearch[0] = leaf.refersTo(null);
          }
        };
    runOutInTheMiddle(
        () -> {
          root[0] = null;
          System.gc();
          return 1;
        });

    assertThatThrownBy(() -> setup.once(root)).isInstanceOf(SearchState.Freed.class);

    assertThat(freedDuringTheSearch[0]).isTrue();
  }

  @Test
  void withAFixedOldGenerationTheFirstFullCollectionFreesTheTree() {
    WeakReference<Object> leaf = new WeakReference<>(((Map<?, ?>) root[0]).get(99_999L));
    List<Boolean> freed = new ArrayList<>();
    LongSupplier free =
        () -> {
          if (++readings < 20) {
            return HEAP;
          }
          root[0] = null;
          System.gc();
          freed.add(leaf.refersTo(null));
          return 1;
        };
    setup.oldGeneration = Optional.of(new RoomGauge(HEAP, free, () -> 0));

    assertThatThrownBy(() -> setup.once(root)).isInstanceOf(SearchState.Freed.class);

    assertThat(freed).first().isEqualTo(true);
  }

  @Test
  void itGoesOnWhereItStoodOnceThereIsRoomAgain() {
    runOutInTheMiddle(() -> readings < 30 ? 1 : HEAP);

    Walked walked = setup.from(root);

    assertThat(readings).isGreaterThan(30);
    assertThat(walked.total()).isEqualTo(ReflectedHeap.traverse((Object) root));
  }
}
