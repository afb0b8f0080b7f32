package dev.linger.events.jfr;

import dev.linger.events.Step;
import dev.linger.events.verdict.common.Lists;
import java.util.List;
import java.util.StringJoiner;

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
      return Lists.map(List.of(text.split(",", -1)), Long::valueOf);
    }
    List<String> lines = Lists.map(List.of(text.split("\n", -1)), String::translateEscapes);
    return element == Step.class
        ? Lists.map(lines, ListText::step)
        : Lists.map(lines, String::intern);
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
