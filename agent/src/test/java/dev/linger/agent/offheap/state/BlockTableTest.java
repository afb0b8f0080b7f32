package dev.linger.agent.offheap.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BlockTableTest {
  @Property(seed = "1", tries = 20)
  void agreesWithAHashMapAndShrinksAgain(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    BlockTable table = new BlockTable();
    long empty = table.bytes();
    Map<Long, Long> model = new HashMap<>();

    for (long value = 1; value < 20_000; value++) {
      long address = 16L * random.nextInt(1, 5_000);
      Long expected = random.nextBoolean() ? model.put(address, value) : model.remove(address);
      long actual = model.containsKey(address) ? table.put(address, value) : table.remove(address);
      assertThat(actual).isEqualTo(expected == null ? 0 : expected);
    }
    model.forEach((address, value) -> assertThat(table.remove(address)).isEqualTo(value));

    assertThat(table.bytes()).isEqualTo(empty);
  }
}
