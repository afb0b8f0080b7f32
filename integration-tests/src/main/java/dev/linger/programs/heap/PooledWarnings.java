package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.sql.SQLWarning;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Many owners: each of a pool's 64 connections chains up the server's warnings, with their stack
 * traces, and the pool takes it back without clearing them. Modelled on
 * https://github.com/ebean-orm/ebean-datasource/issues/15.
 */
public final class PooledWarnings {
  private static final Deque<Connection> IDLE = new ArrayDeque<>();

  private static final class Connection {
    private @Nullable SQLWarning warnings;

    void warn(SQLWarning warning) {
      if (warnings == null) {
        warnings = warning;
      } else {
        warnings.setNextWarning(warning);
      }
    }

    void clearWarnings() {
      warnings = null;
    }
  }

  private PooledWarnings() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    while (IDLE.size() < 64) {
      IDLE.addLast(new Connection());
    }
    workload.run(
        step -> {
          for (int i = 0; i < 50; i++) {
            Connection connection = IDLE.removeFirst();
            query(connection, 50 * step + i);
            if (!workload.leaks()) {
              connection.clearWarnings();
            }
            IDLE.addLast(connection);
          }
        });
  }

  private static void query(Connection connection, int order) {
    connection.warn(new SQLWarning("the note on order " + order + " was cut short", "01004"));
  }
}
