package dev.linger.it.harness;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** The JSON report, as a user's script would read it. */
public record Report(JsonNode json) {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** Runs {@code linger.jar report} on a recording. */
  public static Report of(Path recording) {
    return parse(Cli.run("report", recording, "--format", "json").orFail().out());
  }

  public static Report parse(String text) {
    try {
      return new Report(MAPPER.readTree(text));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String verdict() {
    return json.required("verdict").asText();
  }

  public List<Entry> suspects() {
    return json.required("suspects").valueStream().map(Entry::new).toList();
  }

  public List<Entry> sites() {
    return json.required("sites").valueStream().map(Entry::new).toList();
  }

  /** The sites that have this text in a frame of their stack. */
  public List<Entry> sitesAt(String frame) {
    return sites().stream().filter(site -> site.madeAt(frame)).toList();
  }

  public long liveBytesAt(String frame) {
    return sitesAt(frame).stream().mapToLong(Entry::liveBytes).sum();
  }

  @Override
  public String toString() {
    return verdict() + suspects().stream().map(s -> "\n  " + s).collect(Collectors.joining());
  }

  /** A suspect or a site. Figures that the report gives as null read as 0. */
  public record Entry(JsonNode json) {
    public String kind() {
      return json.required("kind").asText();
    }

    public String type() {
      return json.required("type").asText();
    }

    public long liveBytes() {
      return json.required("liveBytes").asLong();
    }

    public long liveBytesLow() {
      return json.required("liveBytesLow").asLong();
    }

    public long liveBytesHigh() {
      return json.required("liveBytesHigh").asLong();
    }

    public double growthBytesPerSecond() {
      return json.required("growthBytesPerSecond").asDouble();
    }

    public List<String> stack() {
      return json.required("stack").valueStream().map(JsonNode::asText).toList();
    }

    public List<String> rootPath() {
      return json.required("rootPath").valueStream().map(JsonNode::asText).toList();
    }

    public boolean madeAt(String frame) {
      return stack().stream().anyMatch(text -> text.contains(frame));
    }

    public boolean heldBy(String step) {
      return rootPath().stream().anyMatch(text -> text.contains(step));
    }

    @Override
    public String toString() {
      return "%s %s, %,d bytes, made at %s, held by %s"
          .formatted(kind(), type(), liveBytes(), stack().stream().limit(8).toList(), rootPath());
    }
  }
}
