package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Optional;
import jdk.internal.misc.Unsafe;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ProcessMemoryTest {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long SIZE = 256 << 20;

  private final long block = UNSAFE.allocateMemory(SIZE);

  @AfterEach
  void free() {
    UNSAFE.freeMemory(block);
  }

  @Test
  void onlyWhatHasBeenWrittenToIsResident() {
    UNSAFE.setMemory(block, SIZE / 4, (byte) 1);

    assertThat(ProcessMemory.resident(block, block + SIZE / 8)).isEqualTo(SIZE / 8);
    assertThat(ProcessMemory.resident(block, block + SIZE))
        .isCloseTo(SIZE / 4, withinPercentage(15));
    assertThat(ProcessMemory.mappings())
        .anyMatch(mapping -> mapping.start() <= block && block + SIZE <= mapping.end());
  }

  @Test
  void aBadAddressIsUnreadableAndNoCrash() {
    UNSAFE.putLong(block, -7);

    assertThat(wordAt(block)).contains(-7L);
    assertThat(wordAt(8)).isEmpty();
    assertThat(wordAt(-8)).isEmpty();
  }

  private static Optional<Long> wordAt(long address) {
    return ProcessMemory.with(memory -> Optional.of(memory.read(address, 1)[0]), Optional.empty());
  }
}
