package dev.linger.agent.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.offheap.state.HookTable;
import dev.linger.hook.HookNative;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GapsTest {
  @Test
  void aLibraryThatCannotBeHookedIsNamedOnce() {
    List<String> warnings = new ArrayList<>();
    Gaps gaps = new Gaps(warnings::add);

    gaps.unhookedIn(HookTable.Resource.MEMORY, "libdb.so");
    gaps.unhookedIn(HookTable.Resource.MEMORY, "libdb.so");

    assertThat(warnings).singleElement().asString().startsWith("malloc is not tracked: libdb.so");
  }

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
