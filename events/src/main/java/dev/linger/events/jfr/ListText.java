package dev.linger.events.jfr;

import dev.linger.events.Step;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Lists as one string: numbers between commas, anything else one to a line. */
final class ListText {
  private ListText() {}

  static String write(List<?> list, Class<?> element) {
    StringJoiner text = new StringJoiner(element == Long.class ? "," : "\n");
    for (Object item : list) {
      String line = item instanceof Step step ? line(step) : item.toString();
      text.add(line.replace("\\", "\\\\").replace("\n", "\\n"));
    }
    return text.toString();
  }

  static List<?> read(String text, Class<?> element) {
    if (text.isEmpty()) {
      return List.of();
    }
    if (element == Long.class) {
      return Stream.of(text.split(",", -1)).map(Long::valueOf).toList();
    }
    Stream<String> lines = Stream.of(text.split("\n", -1)).map(String::translateEscapes);
    return element == Step.class
        ? lines.map(ListText::step).toList()
        : lines.map(String::intern).toList();
  }

  // A field's name cannot hold a dot, and the parts before the owner hold no spaces.
  private static String line(Step step) {
    return step.role()
        + " "
        + step.instances()
        + (step.repeated() ? " many " : " once ")
        + step.owner()
        + "."
        + step.field();
  }

  private static Step step(String line) {
    String[] parts = line.split(" ", 4);
    int dot = parts[3].lastIndexOf('.');
    return new Step(
        parts[3].substring(0, dot),
        parts[3].substring(dot + 1),
        EnumText.read(Step.Role.class, parts[0]),
        Long.parseLong(parts[1]),
        parts[2].equals("many"));
  }
}
