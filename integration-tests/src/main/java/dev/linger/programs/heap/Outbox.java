package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** An in-memory H2 table whose rows are never deleted once they are sent. */
public final class Outbox {
  private Outbox() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    Connection db =
        DriverManager.getConnection("jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE");
    db.createStatement().execute("create table outbox (id int primary key, body varchar)");
    PreparedStatement insert = db.prepareStatement("insert into outbox values (?, ?)");
    PreparedStatement purge = db.prepareStatement("delete from outbox where id < ?");
    workload.run(
        step -> {
          for (int i = 0; i < 5; i++) {
            publish(insert, 5 * step + i);
          }
          if (!workload.leaks()) {
            purge.setInt(1, 5 * step - 100);
            purge.executeUpdate();
          }
        });
  }

  private static void publish(PreparedStatement insert, int id) throws SQLException {
    insert.setInt(1, id);
    insert.setString(2, id + "x".repeat(8_000));
    insert.executeUpdate();
  }
}
