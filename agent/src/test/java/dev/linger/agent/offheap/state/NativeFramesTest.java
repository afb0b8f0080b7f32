package dev.linger.agent.offheap.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeFramesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "libnio.so!Java_sun_nio_ch_Net_socket0|libnio.so!Java_sun_nio_ch_Net_socket0",
        "libstdc++.so.6!|libstdc++.so.6!?",
        "libfacade.so!db::Table<std::pair<int, void (*)()> >::put(int) const|libfacade.so!db::Table::put",
        "libdbjni4417239085.so!put|libdbjni*.so!put",
        "db-3.5-0f8fad5b-d9cb-469f-a165-70867728950e-libdb.so!put|db-3.5-*-libdb.so!put",
        "''|(unknown library)!?"
      })
  void aFrameIsTheSameInEveryRunAndHasNoParameters(String described, String frame) {
    assertThat(NativeFrames.tidy(described)).isEqualTo(frame);
  }
}
