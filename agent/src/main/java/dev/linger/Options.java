package dev.linger;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The agent's options. Immutable. */
public final class Options {
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) *([a-z]*)");
  private static final Pattern SEPARATOR = Pattern.compile(",(?=\\s*(?:[\\w-]+\\s*=|,|\\z))");
  private static final Pattern WRONG_SEPARATOR =
      Pattern.compile("(?<![;&:\\s])[;&:\\s]+([\\w-]+)\\s*=");
  private static final String DEFAULT_FILE = "linger-%p.jfr";

  private static final List<String> KEYS =
      List.of(
          "file",
          "sampler",
          "library-dir",
          "samples",
          "interval",
          "depth",
          "cutoff",
          "gc",
          "native",
          "native-lag",
          "malloc",
          "dump-every",
          "warmup",
          "start",
          "include",
          "exclude",
          "packages",
          "garbage",
          "quiet",
          "jmx",
          "log");

  /** Where heap samples come from. */
  public enum Sampler {
    /** The JVM's sampler where it is available, and bytecode hooks elsewhere. */
    AUTO,
    JVM,
    BYTECODE
  }

  /** Whether {@code malloc} in native libraries is tracked. */
  public enum Malloc {
    TRUE,
    FALSE,
    /** Where it is available, unless native tracking is off. */
    AUTO
  }

  /** Whether a dump asks for a collection first. */
  public enum Gc {
    TRUE,
    FALSE,
    /** At exit only. */
    AUTO
  }

  /** How much the native tracker records. */
  public enum NativeLevel {
    OFF,
    SUMMARY,
    DETAIL
  }

  /** What the native tracker does when it cannot keep up. */
  public enum NativeLag {
    SHUTDOWN,
    SLOW
  }

  /** How much goes to standard error. */
  public enum LogLevel {
    OFF,
    WARN,
    INFO,
    DEBUG
  }

  private final Map<String, String> given;
  private final String file;
  private final Sampler sampler;
  private final String libraryDir;
  private final Malloc malloc;
  private final int samples;
  private final long interval;
  private final int depth;
  private final Duration cutoff;
  private final Gc gc;
  private final NativeLevel nativeLevel;
  private final NativeLag nativeLag;
  private final Duration dumpEvery;
  private final @Nullable Duration warmup;
  private final boolean start;
  private final int garbage;
  private final boolean quiet;
  private final boolean jmx;
  private final LogLevel log;

  private Options(Map<String, String> given) {
    this.given = given;
    String named = path("file", DEFAULT_FILE);
    file = named.endsWith("/") || named.endsWith(File.separator) ? named + DEFAULT_FILE : named;
    sampler = choice("sampler", Sampler.AUTO);
    libraryDir = given.containsKey("library-dir") ? path("library-dir", "") : "";
    malloc = choice("malloc", Malloc.AUTO);
    samples = count("samples", "4096", 0, 1 << 20);
    interval = size("interval");
    depth = count("depth", "64", 1, 1024);
    cutoff = duration("cutoff", "10s");
    gc = choice("gc", Gc.AUTO);
    nativeLevel = choice("native", NativeLevel.DETAIL);
    nativeLag = choice("native-lag", NativeLag.SHUTDOWN);
    dumpEvery = duration("dump-every", "10m");
    warmup = word("warmup", "auto").equals("auto") ? null : duration("warmup", "0");
    start = flag("start", "true");
    garbage = count("garbage", "200", 0, 1 << 16);
    quiet = flag("quiet", Boolean.toString(interval == 0));
    jmx = flag("jmx", "false");
    log = choice("log", LogLevel.WARN);
  }

  /**
   * Parses {@code key=value,...}, as given after {@code -javaagent:linger-agent.jar=}.
   *
   * @throws IllegalArgumentException with one line that names the bad key or value and the choices
   */
  public static Options parse(@Nullable String text) {
    Map<String, String> given = new LinkedHashMap<>();
    for (String pair : SEPARATOR.split(unquote(text == null ? "" : text), -1)) {
      if (pair.isBlank()) {
        continue;
      }
      int equals = pair.indexOf('=');
      String key = (equals < 0 ? pair : pair.substring(0, equals)).strip().toLowerCase(Locale.ROOT);
      if (!KEYS.contains(key)) {
        throw refusal("unknown option '" + key + "'; the options are " + String.join(", ", KEYS));
      }
      String value = equals < 0 ? "" : unquote(pair.substring(equals + 1));
      requireOneOption(key, value);
      given.put(key, value);
    }
    return new Options(given);
  }

  /** Refuses a value that swallows the next option, as a file name or a prefix silently would. */
  private static void requireOneOption(String key, String value) {
    Matcher next = WRONG_SEPARATOR.matcher(value);
    StringBuilder mended = new StringBuilder();
    int end = 0;
    while (next.find()) {
      if (KEYS.contains(next.group(1).toLowerCase(Locale.ROOT))) {
        mended.append(value, end, next.start()).append(',').append(next.group(1)).append('=');
        end = next.end();
      }
    }
    if (end > 0) {
      throw refusal(
          "bad value '"
              + value
              + "' for "
              + key
              + "; options are separated by commas, so write "
              + key
              + "="
              + mended
              + value.substring(end));
    }
  }

  /** These options, with those that were given to {@code changes} replaced. */
  public Options with(Options changes) {
    Map<String, String> merged = new LinkedHashMap<>(given);
    merged.putAll(changes.given);
    return new Options(merged);
  }

  /** The recording's path, in which {@code %p} and {@code %t} are not yet replaced. */
  public String file() {
    return file;
  }

  public Sampler sampler() {
    return sampler;
  }

  /** Where the native library is unpacked. */
  public Path libraryDir() {
    return Path.of(libraryDir.isEmpty() ? System.getProperty("java.io.tmpdir") : libraryDir);
  }

  public Malloc malloc() {
    return malloc;
  }

  public int samples() {
    return samples;
  }

  /** Whether {@link #samples} was given. If not, a small heap gets a smaller queue. */
  public boolean isSamplesGiven() {
    return given.containsKey("samples");
  }

  /** The mean bytes between samples, or empty for {@code auto}. */
  public OptionalLong interval() {
    return interval == 0 ? OptionalLong.empty() : OptionalLong.of(interval);
  }

  public int depth() {
    return depth;
  }

  public Duration cutoff() {
    return cutoff;
  }

  public Gc gc() {
    return gc;
  }

  public NativeLevel nativeLevel() {
    return nativeLevel;
  }

  public NativeLag nativeLag() {
    return nativeLag;
  }

  public Duration dumpEvery() {
    return dumpEvery;
  }

  /** The time after the start whose growth is never called a leak, or empty for {@code auto}. */
  public Optional<Duration> warmup() {
    return Optional.ofNullable(warmup);
  }

  public boolean start() {
    return start;
  }

  public List<String> include() {
    return prefixes("include");
  }

  public List<String> exclude() {
    return prefixes("exclude");
  }

  /** The prefixes of the user's own code, or none if they are to be detected. */
  public List<String> packages() {
    return prefixes("packages");
  }

  /** How many collected samples the recording keeps. */
  public int garbage() {
    return garbage;
  }

  /** Whether hot allocations that make only garbage may be switched off. */
  public boolean quiet() {
    return quiet;
  }

  public boolean jmx() {
    return jmx;
  }

  public LogLevel log() {
    return log;
  }

  /** The options that were given, in a form that {@link #parse} accepts. */
  @Override
  public String toString() {
    List<String> pairs = new ArrayList<>();
    for (Map.Entry<String, String> entry : given.entrySet()) {
      String value = entry.getValue();
      boolean needsQuotes = !unquote(value).equals(value) || value.endsWith(",");
      pairs.add(entry.getKey() + "=" + (needsQuotes ? '"' + value + '"' : value));
    }
    return String.join(",", pairs);
  }

  private String word(String key, String fallback) {
    return given.getOrDefault(key, fallback).toLowerCase(Locale.ROOT);
  }

  private String path(String key, String fallback) {
    String value = given.getOrDefault(key, fallback);
    try {
      if (!value.isEmpty() && Path.of(value).getFileName() != null) {
        // No shell expands a tilde in the middle of an argument.
        return value.startsWith("~/")
            ? System.getProperty("user.home") + value.substring(1)
            : value;
      }
    } catch (InvalidPathException e) {
      throw bad(key, "a valid path (" + e.getReason() + ")");
    }
    throw bad(key, key.equals("file") ? "a file name, such as linger-%p.jfr" : "a folder");
  }

  private int count(String key, String fallback, int least, int most) {
    double value = quantity(word(key, fallback), Map.of("", 1L, "k", 1024L));
    if (value < least || value > most || value != Math.rint(value)) {
      throw bad(key, "a whole number from " + least + " to " + most);
    }
    return (int) value;
  }

  private long size(String key) {
    String value = word(key, "auto");
    if (value.equals("auto")) {
      return 0;
    }
    String shortened =
        value.endsWith("ib")
            ? value.substring(0, value.length() - 2)
            : value.endsWith("b") ? value.substring(0, value.length() - 1) : value;
    double bytes = quantity(shortened, Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30));
    if (bytes < 1 || bytes > 1L << 30) {
      throw bad(key, "auto, or a size from 1 to 1g, such as 512k");
    }
    return Math.round(bytes);
  }

  private Duration duration(String key, String fallback) {
    String value = word(key, fallback);
    Map<String, Long> units =
        Map.of(
            "ms",
            1L,
            "s",
            1_000L,
            "sec",
            1_000L,
            "m",
            60_000L,
            "min",
            60_000L,
            "h",
            3_600_000L,
            "d",
            86_400_000L);
    double millis = value.equals("0") ? 0 : quantity(value, units);
    if (millis < 0 || millis > (double) Duration.ofDays(365).toMillis()) {
      throw bad(key, "0, or up to a year with a unit (ms, s, m, h, d), such as 10s");
    }
    return Duration.ofMillis((long) Math.ceil(millis));
  }

  private boolean flag(String key, String fallback) {
    String value = word(key, fallback);
    if (!value.equals("true") && !value.equals("false")) {
      throw bad(key, "one of true, false");
    }
    return value.equals("true");
  }

  private <E extends Enum<E>> E choice(String key, E fallback) {
    List<String> names = new ArrayList<>();
    for (E choice : fallback.getDeclaringClass().getEnumConstants()) {
      if (choice.name().equalsIgnoreCase(given.getOrDefault(key, fallback.name()))) {
        return choice;
      }
      names.add(choice.name().toLowerCase(Locale.ROOT));
    }
    throw bad(key, "one of " + String.join(", ", names));
  }

  private List<String> prefixes(String key) {
    List<String> prefixes = new ArrayList<>();
    for (String prefix : given.getOrDefault(key, "").replace("*", "").split("[:,]", -1)) {
      if (!prefix.isBlank()) {
        prefixes.add(prefix.strip().replace('/', '.'));
      }
    }
    return List.copyOf(prefixes);
  }

  /** A number times its unit, or -1. */
  private static double quantity(String text, Map<String, Long> units) {
    Matcher matcher = QUANTITY.matcher(text);
    Long unit = matcher.matches() ? units.get(matcher.group(2)) : null;
    return unit == null ? -1 : Double.parseDouble(matcher.group(1)) * (double) unit;
  }

  private static String unquote(String text) {
    String value = text.strip();
    boolean quoted =
        value.length() >= 2
            && "\"'".indexOf(value.charAt(0)) >= 0
            && value.endsWith(value.substring(0, 1));
    return quoted ? value.substring(1, value.length() - 1) : value;
  }

  private IllegalArgumentException bad(String key, String choices) {
    return refusal("bad value '" + given.get(key) + "' for " + key + "; it must be " + choices);
  }

  private static IllegalArgumentException refusal(String message) {
    return new IllegalArgumentException(message.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?"));
  }
}
