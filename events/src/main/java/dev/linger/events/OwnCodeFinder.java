package dev.linger.events;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the packages of the user's own code, by where the loaded classes came from.
 *
 * <p>A WAR or a Spring Boot jar keeps them in its {@code classes} folder, and its main class is
 * only a launcher. Without such an archive, they are those of the main class and of all classes
 * that are in no jar, since libraries come in jars.
 */
public final class OwnCodeFinder {
  private static final int MOST = 16;

  private final String mainClass;
  private final Set<String> archived = new TreeSet<>();
  private final Set<String> others = new TreeSet<>();

  public OwnCodeFinder(String mainClass) {
    this.mainClass = mainClass;
  }

  /** A name with a $ is nested in another, or a library has generated it in the user's domain. */
  public boolean isTopLevel(String name) {
    return name.indexOf('$') < 0 || name.equals(mainClass);
  }

  /** Takes such a class, and the protocol and path of its code source, with a colon between. */
  public void add(String name, String location) {
    if (location.contains("-INF/classes")) {
      archived.add(OwnCode.projectOf(name));
    } else if ((location.startsWith("file:") && !location.endsWith(".jar"))
        || (name.equals(mainClass) && !location.startsWith("jrt:"))) {
      others.add(OwnCode.projectOf(name));
    }
  }

  public List<String> packages() {
    List<String> packages = new ArrayList<>(archived.isEmpty() ? others : archived);
    return List.copyOf(packages.subList(0, Math.min(MOST, packages.size())));
  }
}
