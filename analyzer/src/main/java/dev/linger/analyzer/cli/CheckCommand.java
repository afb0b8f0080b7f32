package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.format.TextReport;
import dev.linger.analyzer.model.Gate;
import dev.linger.analyzer.model.Report;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Gives the verdict as an exit status: 0 passed, 1 leak, 3 could not tell.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  linger check target/*.jfr",
      "  linger check soak.jfr --min-size 10MB --allow-file known-leaks.txt"
    })
final class CheckCommand implements Callable<Integer> {
  private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])i?)?b?");
  private static final Pattern FINGERPRINT = Pattern.compile("[0-9a-f]{12}");
  private static final int LARGEST_ALLOW_FILE = 4 << 20;

  private final Terminal terminal;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "As for report.")
  List<Path> files = new ArrayList<>();

  @Option(names = "--min-size", paramLabel = "SIZE", description = "Let smaller leaks pass.")
  String minimumSize = "0";

  @Option(
      names = "--allow",
      paramLabel = "FINGERPRINT",
      description = "Let these leaks pass. Repeat it, or separate them with commas.")
  List<String> allowed = new ArrayList<>();

  @Option(
      names = "--allow-file",
      paramLabel = "FILE",
      description = "Fingerprints, one to a line. A # starts a comment.")
  List<Path> allowFiles = new ArrayList<>();

  @Mixin SpanOptions part = new SpanOptions();

  CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Gate gate = new Gate(minimumBytes(), fingerprints());
    Report report = terminal.read(files, part.span());
    terminal.print(TextReport.check(report, gate, terminal.ink));
    return switch (gate.judge(report)) {
      case HEALTHY -> 0;
      case LEAK -> 1;
      case INCONCLUSIVE -> 3;
    };
  }

  private long minimumBytes() {
    Matcher size = SIZE.matcher(minimumSize.strip().toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw new Refusal("--min-size takes a size such as 512k or 10MB, not '" + minimumSize + "'");
    }
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    return Math.round(Double.parseDouble(size.group(1)) * Math.pow(1024, power));
  }

  private Set<String> fingerprints() {
    Set<String> all = new HashSet<>();
    allowed.forEach(text -> parse("--allow", text, all));
    for (Path file : allowFiles) {
      try (InputStream in = Files.newInputStream(file)) {
        byte[] bytes = in.readNBytes(LARGEST_ALLOW_FILE + 1);
        if (bytes.length > LARGEST_ALLOW_FILE) {
          throw new Refusal(file + ": it is over the limit of 4 MB for a list of fingerprints");
        }
        String text = new String(bytes, StandardCharsets.UTF_8);
        // A comment may be in any 8-bit encoding. Only wider ones put a zero beside each digit.
        if (text.indexOf('\0') >= 0) {
          throw new Refusal(file + ": it is not UTF-8 text, but perhaps UTF-16; save it as UTF-8");
        }
        text.lines().forEach(line -> parse(file.toString(), line.split("#", 2)[0], all));
      } catch (IOException e) {
        throw Refusal.of(file, e);
      }
    }
    return all;
  }

  private static void parse(String source, String text, Set<String> into) {
    // Editors on Windows start a file with a byte-order mark.
    for (String word : text.toLowerCase(Locale.ROOT).split("[\\s,\\x{feff}]+", -1)) {
      if (FINGERPRINT.matcher(word).matches()) {
        into.add(word);
      } else if (!word.isEmpty()) {
        String shown = word.substring(0, Math.min(40, word.length()));
        throw new Refusal(source + ": '" + shown + "' is not a fingerprint of 12 hex digits");
      }
    }
  }
}
