package dev.linger.agent.chains;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MarksTest {
  private static final long REGION = 1 << 20;

  private final SearchArena arena = new SearchArena(4 << 20);
  private final Marks marks = new Marks(arena, object -> ((Placed) object).address);

  /** Keeps the witnesses, to which marks refer weakly. */
  private final List<Placed> heap = new ArrayList<>();

  private final class Placed {
    long address;

    Placed(long address) {
      heap.add(this);
      this.address = address;
    }
  }

  @AfterEach
  void free() {
    arena.close();
  }

  @Test
  void neighboursOfTheSmallestSizeHaveMarksOfTheirOwn() {
    for (long address = REGION + 8; address < 2 * REGION; address += Marks.SMALLEST_OBJECT) {
      Placed object = new Placed(address);
      assertThat(marks.add(object) && !marks.add(object)).isTrue();
    }
    assertThat(marks.lost()).isZero();
  }

  @Test
  void anObjectThatTakesThePlaceOfAMarkedOneIsNew() {
    Placed first = new Placed(REGION);
    Placed second = new Placed(REGION + 32);
    marks.add(first);
    marks.add(second);
    first.address += REGION;
    second.address += REGION;
    Placed newcomer = new Placed(REGION + 32);
    assertThat(marks.contains(newcomer)).isFalse();
    assertThat(marks.add(newcomer)).isTrue();
    assertThat(marks.add(newcomer)).isFalse();
    assertThat(marks.lost()).isEqualTo(2);
  }

  @Test
  void theyEndAtTheLimitOfTheirMemory() {
    assertThatThrownBy(
            () -> {
              for (long region = 0; region < 4096; region++) {
                marks.add(new Placed(region * REGION));
              }
            })
        .isInstanceOf(OutOfMemoryError.class);
  }
}
