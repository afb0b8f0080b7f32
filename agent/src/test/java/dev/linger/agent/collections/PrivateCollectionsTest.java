package dev.linger.agent.collections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

/** Each is compared with what it stands for. */
class PrivateCollectionsTest {
  @Property(seed = "1", tries = 200)
  void theMapActsAsALinkedHashMap(@ForAll List<@IntRange(max = 999) Integer> steps) {
    Map<Object, Integer> own = new PrivateMap<>();
    Map<Object, Integer> jdks = new LinkedHashMap<>();
    for (int step : steps) {
      // Many of these share a bucket.
      Object key = step % 40 == 0 ? null : List.of(step % 40 * 64);
      switch (step / 40 % 7) {
        case 0, 1 -> assertThat(own.put(key, step)).isEqualTo(jdks.put(key, step));
        case 2 -> assertThat(own.remove(key)).isEqualTo(jdks.remove(key));
        case 3 ->
            assertThat(PrivateMethods.merge(own, key, step, (a, b) -> a > b ? null : a + b))
                .isEqualTo(jdks.merge(key, step, (a, b) -> a > b ? null : a + b));
        case 4 ->
            assertThat(PrivateMethods.computeIfAbsent(own, key, absent -> step))
                .isEqualTo(jdks.computeIfAbsent(key, absent -> step));
        case 5 ->
            assertThat(PrivateMethods.removeIf(own.values(), value -> value % 5 == step % 5))
                .isEqualTo(jdks.values().removeIf(value -> value % 5 == step % 5));
        default -> assertThat(own.keySet().remove(key)).isEqualTo(jdks.keySet().remove(key));
      }
      assertThat(own.containsKey(key)).isEqualTo(jdks.containsKey(key));
      assertThat(List.copyOf(own.entrySet())).isEqualTo(List.copyOf(jdks.entrySet()));
    }
    assertThat(new PrivateMap<>(jdks)).isEqualTo(jdks).hasSameHashCodeAs(jdks);
  }

  @Property(seed = "2", tries = 100)
  void theSetActsAsALinkedHashSet(@ForAll List<@IntRange(min = -20, max = 20) Integer> steps) {
    Set<Integer> own = new PrivateSet<>();
    Set<Integer> jdks = new LinkedHashSet<>();
    for (int step : steps) {
      assertThat(step < 0 ? own.remove(-step) : own.add(step))
          .isEqualTo(step < 0 ? jdks.remove(-step) : jdks.add(step));
    }
    assertThat(own).containsExactlyElementsOf(jdks);
  }

  @Property(seed = "3", tries = 200)
  void listsAreSortedSearchedAndComparedAlike(@ForAll @Size(min = 1) List<Integer> numbers) {
    Comparator<Integer> jdks = Comparator.<Integer>comparingLong(n -> n % 5).reversed();
    Comparator<Integer> own = PrivateMethods.reversed(PrivateMethods.comparingLong(n -> n % 5));
    List<Integer> sorted = new ArrayList<>(numbers);
    List<Integer> odd = new ArrayList<>(numbers);

    PrivateMethods.sort(sorted, own);
    PrivateMethods.removeIf(odd, n -> n % 2 == 0);

    assertThat(sorted).isEqualTo(numbers.stream().sorted(jdks).toList());
    assertThat(odd).isEqualTo(numbers.stream().filter(n -> n % 2 != 0).toList());
    assertThat(PrivateMethods.max(numbers, own)).isEqualTo(Collections.max(numbers, jdks));
    assertThat(PrivateMethods.min(numbers, own)).isEqualTo(Collections.min(numbers, jdks));
    assertThat(PrivateMethods.indexOf(numbers, 1)).isEqualTo(numbers.indexOf(1));
    assertThat(PrivateMethods.hashCode(numbers)).isEqualTo(numbers.hashCode());
    assertThat(PrivateMethods.equals(Optional.of(numbers), Optional.of(sorted)))
        .isEqualTo(numbers.equals(sorted));
  }

  @Test
  void aChangeDuringAnIterationFails() {
    Set<Integer> set = new PrivateSet<>(List.of(1, 2));

    assertThatThrownBy(() -> PrivateMethods.forEach(set, number -> set.add(-number)))
        .isInstanceOf(ConcurrentModificationException.class);
  }
}
