package dev.linger.agent.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class StacksTest {
  @Test
  void aDeepStackKeepsBothEndsAndTheUsersFrameInItsMiddle() {
    List<String> frames = new ArrayList<>(frames("org.hibernate", 100));
    frames.addAll(frames("com.shop", 2));
    frames.addAll(frames("org.springframework", 100));

    assertThat(Stacks.cut(frames, 64))
        .hasSizeBetween(60, 64)
        .startsWith("org.hibernate.Type.method:0")
        .containsSequence(Stacks.GAP, "com.shop.Type.method:0", Stacks.GAP)
        .endsWith("org.springframework.Type.method:99");
  }

  @Property(seed = "1", tries = 500)
  void aCutStackFitsItsDepthKeepsItsOrderAndMarksEachGap(
      @ForAll @Size(max = 300) List<@IntRange(max = 40) Integer> libraries,
      @ForAll @IntRange(min = 16, max = 100) int depth) {
    List<String> frames =
        IntStream.range(0, libraries.size())
            .mapToObj(i -> "org.p" + libraries.get(i) + ".Type.method:" + i)
            .toList();

    List<String> cut = Stacks.cut(frames, depth);

    assertThat(cut).hasSizeLessThanOrEqualTo(depth);
    int next = 0;
    boolean gap = false;
    for (String frame : cut) {
      if (!frame.equals(Stacks.GAP)) {
        assertThat(Integer.signum(frames.indexOf(frame) - next)).isEqualTo(gap ? 1 : 0);
        next = frames.indexOf(frame) + 1;
      }
      gap = frame.equals(Stacks.GAP);
    }
    assertThat(next).isEqualTo(frames.size());
  }

  @Test
  void theJvmsFramesReadAsAStackTraceWouldShowThem() {
    assertThat(FrameTable.readable("Ljava/util/Map$Entry;of:12"))
        .isEqualTo("java.util.Map$Entry.of:12");
    assertThat(FrameTable.readable("Ljava/lang/Object;clone:-1"))
        .isEqualTo("java.lang.Object.clone");
    assertThat(FrameTable.readable("LShop$$Lambda.0x0800;run:-1")).isEmpty();
    assertThat(FrameTable.readable("")).isEqualTo(Stacks.GAP);
  }

  private static List<String> frames(String library, int count) {
    return IntStream.range(0, count).mapToObj(i -> library + ".Type.method:" + i).toList();
  }
}
