package dev.linger.agent.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.hook.HookNative;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GapsTest {
  @Test
  void eachCategoryThatIsTurnedOffGetsOneLine() {
    List<String> warnings = new ArrayList<>();
    Gaps gaps = new Gaps(warnings::add);

    gaps.turnedOff(HookNative.ZLIB);
    gaps.turnedOff(HookNative.ZLIB | HookNative.BUFFERS);
    gaps.turnedOff(HookNative.ZLIB | HookNative.BUFFERS);

    assertThat(warnings)
        .isEqualTo(gaps.all())
        .extracting(line -> line.substring(0, line.indexOf(':')))
        .containsExactly("zlib streams are not tracked", "Netty buffers are not tracked");
  }
}
