package dev.linger.it;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Tier;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** The build's last step: says which tests of all modules did not run, and why. */
public final class SkippedTests {
  private final Map<String, Set<String>> testsByReason = new TreeMap<>();

  private SkippedTests() {}

  /** Takes the time at which the build began, and whether a skipped test fails the build. */
  public static void main(String[] arguments) throws IOException {
    SkippedTests skipped = under(Build.ROOT, Instant.parse(arguments[0]));
    if (!skipped.report(Tier.current(), Boolean.parseBoolean(arguments[1]), System.out)) {
      System.exit(1);
    }
  }

  /** Reads the reports of each module. Those from before {@code since} are of an earlier build. */
  static SkippedTests under(Path root, Instant since) throws IOException {
    SkippedTests skipped = new SkippedTests();
    for (Path report : reports(root)) {
      if (!Files.getLastModifiedTime(report).toInstant().isBefore(since)) {
        skipped.read(report);
      }
    }
    return skipped;
  }

  /** Prints the list, and returns whether the build may pass. */
  boolean report(Tier tier, boolean strict, PrintStream out) {
    if (tier == Tier.DEFAULT) {
      out.println("Not run without -Pci: tests tagged ci, which take longer or need more tools.");
    }
    if (tier != Tier.SLOW) {
      out.println("Not run without -Pslow: tests tagged slow, and repeats on each JDK and source.");
    }
    testsByReason.forEach(
        (reason, tests) -> {
          out.println("Skipped: " + reason);
          tests.forEach(test -> out.println("    " + test));
        });
    if (testsByReason.isEmpty()) {
      out.println("No test was skipped for lack of a tool or a right.");
    } else if (strict) {
      out.println("This build may skip no test.");
      return false;
    }
    return true;
  }

  private static List<Path> reports(Path root) throws IOException {
    List<Path> reports = new ArrayList<>();
    try (Stream<Path> folders =
        Files.find(root, 3, (path, unused) -> path.toString().endsWith("-reports"))) {
      for (Path folder : folders.filter(Files::isDirectory).toList()) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "TEST-*.xml")) {
          files.forEach(reports::add);
        }
      }
    }
    return reports;
  }

  private void read(Path report) throws IOException {
    NodeList all;
    try {
      all =
          DocumentBuilderFactory.newInstance()
              .newDocumentBuilder()
              .parse(report.toFile())
              .getElementsByTagName("skipped");
    } catch (ParserConfigurationException | SAXException e) {
      throw new IOException("cannot read " + report, e);
    }
    for (int i = 0; i < all.getLength(); i++) {
      Element skipped = (Element) all.item(i);
      Element test = (Element) skipped.getParentNode();
      String type = test.getAttribute("classname").replaceFirst(".*\\.", "");
      String method = test.getAttribute("name").replaceFirst("[(\\[].*", "");
      testsByReason
          .computeIfAbsent(reasonOf(skipped), unused -> new TreeSet<>())
          .add(method.isEmpty() ? type : type + "." + method);
    }
  }

  /** A failed assumption has its reason at the head of a stack trace. */
  private static String reasonOf(Element skipped) {
    return (skipped.getAttribute("message") + "\n" + skipped.getTextContent())
        .strip()
        .lines()
        .findFirst()
        .orElse("no reason was given")
        .replaceFirst(".*Assumption failed: ", "");
  }
}
