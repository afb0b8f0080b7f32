package dev.linger.programs.heap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.linger.programs.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Bursty: now and then an import fails, and its Jackson tree waits for a retry that never comes.
 */
public final class FailedImports {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final List<JsonNode> TO_RETRY = new ArrayList<>();
  private static final String ROW = "{\"sku\":\"A-17\",\"note\":\"" + "x".repeat(600) + "\"}";

  private FailedImports() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    String upload = "[" + String.join(",", Collections.nCopies(2_500, ROW)) + "]";
    Set<Integer> failing = Set.of(10, 45, 115);
    workload.run(
        step -> {
          if (failing.contains(step % 150)) {
            if (!workload.leaks()) {
              TO_RETRY.clear();
            }
            TO_RETRY.add(parse(upload));
          }
        });
  }

  private static JsonNode parse(String upload) throws IOException {
    return MAPPER.readTree(upload);
  }
}
