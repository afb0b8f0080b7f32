package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;

/** Prepares a long query anew for each use, and leaves the statement open. */
public final class SqliteStatements {
  private static final String QUERY =
      "select * from orders where "
          + String.join(" or ", Collections.nCopies(100, "total > ? * id"));

  private SqliteStatements() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    Connection database = DriverManager.getConnection("jdbc:sqlite::memory:");
    try (Statement setUp = database.createStatement()) {
      setUp.execute("create table orders(id integer, total integer)");
    }
    workload.run(step -> findOrders(database, workload.leaks()));
  }

  private static void findOrders(Connection database, boolean leaks) throws SQLException {
    PreparedStatement statement = database.prepareStatement(QUERY);
    statement.executeQuery().close();
    if (!leaks) {
      statement.close();
    }
  }
}
