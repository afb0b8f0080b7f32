package dev.linger.bench.servers;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * What really happened in a run, kept beside its dumps. Times are milliseconds since the epoch.
 *
 * @param leakingFrom {@link Long#MAX_VALUE} until the leak has started
 * @param bytesPerMisuse 0 until the calibration has measured it
 * @param misusedAt when each misuse ended
 */
record Truth(long startedAt, long leakingFrom, double bytesPerMisuse, List<Long> misusedAt) {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private static Path fileIn(Path folder) {
    return folder.resolve("truth.json");
  }

  static Truth read(Path folder) throws IOException {
    return MAPPER.readValue(fileIn(folder).toFile(), Truth.class);
  }

  void write(Path folder) throws IOException {
    MAPPER.writeValue(fileIn(folder).toFile(), this);
  }

  double leakedBytesAt(long time) {
    return bytesPerMisuse * (double) misusedAt.stream().filter(misuse -> misuse <= time).count();
  }
}
