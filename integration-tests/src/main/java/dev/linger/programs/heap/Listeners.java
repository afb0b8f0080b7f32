package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Listener lambdas: each view subscribes to a theme, and is closed without unsubscribing. */
public final class Listeners {
  private static final Set<Consumer<Integer>> ON_THEME_CHANGE = new HashSet<>();

  private Listeners() {}

  private static final class View {
    private final int[] pixels = new int[1_000];

    void paint(int colour) {
      Arrays.fill(pixels, colour);
    }
  }

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int i = 0; i < 10; i++) {
            Consumer<Integer> listener = openView();
            if (!workload.leaks()) {
              ON_THEME_CHANGE.remove(listener);
            }
          }
        });
  }

  private static Consumer<Integer> openView() {
    Consumer<Integer> listener = new View()::paint;
    ON_THEME_CHANGE.add(listener);
    return listener;
  }
}
