package dev.linger.agent.chains.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.agent.chains.memory.SearchArena;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarksTest {
  private static final long REGION = 1 << 20;

  private final SearchArena arena = new SearchArena(4 << 20);
  private final Marks marks = new Marks(arena, object -> ((Placed) object).address, 16);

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

  @ParameterizedTest
  @ValueSource(longs = {8, 16})
  void neighboursOfTheSmallestSizeHaveMarksOfTheirOwn(long size) {
    Marks fine = new Marks(arena, object -> ((Placed) object).address, size);
    for (long address = REGION + 8; address < 2 * REGION; address += size) {
      Placed object = new Placed(address);
      assertThat(fine.add(object) && !fine.add(object)).isTrue();
    }
    assertThat(fine.lost()).isZero();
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
