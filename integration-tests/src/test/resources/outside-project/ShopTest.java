import static dev.linger.junit.LeakAssertions.assertThatRepeating;
import static dev.linger.junit.LeakAssertions.assertThatResultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.LeakProfiler;
import dev.linger.junit.DoesNotLeak;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exactly one of these tests is meant to fail. */
class ShopTest {
  private static final List<byte[]> RECEIPTS = new ArrayList<>();

  @Test
  @DoesNotLeak
  void leaks() {
    RECEIPTS.add(new byte[100]);
  }

  @Test
  void doesNotLeak() {
    assertThatRepeating(() -> String.format("%d items", System.nanoTime())).doesNotLeak();
  }

  @Test
  void isCollectable() {
    assertThatResultOf(StringBuilder::new).isCollectable();
  }

  @Test
  void usesTheApi(@TempDir Path folder) {
    assertThat(LeakProfiler.start()).isTrue();
    LeakProfiler.dump(folder.resolve("shop.jfr"));
    assertThat(LeakProfiler.stop()).isTrue();
    assertThat(folder.resolve("shop.jfr")).isNotEmptyFile();
  }
}
