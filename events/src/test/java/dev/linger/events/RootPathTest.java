package dev.linger.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RootPathTest {
  private static Step field(String owner, String name, long instances) {
    return new Step(owner, name, Step.Role.FIELD, instances, false);
  }

  private static Step element() {
    return new Step("java.lang.Object[]", "", Step.Role.ELEMENT, 9_000, false);
  }

  @Test
  void theFieldInsideAPartitionIsItsLastBeforeTheNextCollection() {
    RootPath path =
        new RootPath(
            RootPath.Kind.THREAD,
            "thread \"main\"",
            false,
            List.of(
                field("Member", "partitions", 1),
                element(),
                field("Partition", "store", 271),
                field("Store", "maps", 271),
                element(),
                field("Table", "rows", 300)));

    assertThat(path.steps().get(path.untilCollectionInside().holderStep(542)).name())
        .isEqualTo("Store.maps");
  }
}
