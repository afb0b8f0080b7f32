package dev.linger.programs.healthy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.linger.programs.Workload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Jackson keeps its largest buffers for each thread that has parsed. The heap grows with a pool's
 * threads, until all 150 have started after a second and a half. Modelled on
 * https://github.com/FasterXML/jackson-core/issues/622.
 */
public final class RecycledBuffers {
  private static final JsonFactory JSON =
      JsonFactory.builder().recyclerPool(JsonRecyclerPools.threadLocalPool()).build();
  private static final byte[] UPLOAD =
      ('"' + "x".repeat(150_000) + '"').getBytes(StandardCharsets.UTF_8);

  private RecycledBuffers() {}

  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(150, Workload::daemon);
    new Workload(args).run(step -> pool.submit(RecycledBuffers::parse).get());
  }

  private static String parse() throws IOException {
    try (JsonParser parser = JSON.createParser(UPLOAD)) {
      parser.nextToken();
      return parser.getText();
    }
  }
}
