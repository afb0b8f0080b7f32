package dev.linger.programs.workloads;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes an order as JSON and binds it again. */
final class JsonRoundTrip implements Operation {
  record Line(String article, int quantity, double price, List<String> tags) {}

  record Order(long id, Map<String, String> address, List<Line> lines) {}

  private final ObjectMapper mapper = new ObjectMapper();
  private final Order order =
      new Order(
          4711,
          Map.of("street", "Harbour Road 7", "town", "Tromsø"),
          IntStream.range(0, 50)
              .mapToObj(i -> new Line("article-" + i, i % 7, i * 1.25, List.of("new", "t" + i)))
              .toList());

  @Override
  public long run() throws IOException {
    return mapper.readValue(mapper.writeValueAsBytes(order), Order.class).lines().size();
  }
}
