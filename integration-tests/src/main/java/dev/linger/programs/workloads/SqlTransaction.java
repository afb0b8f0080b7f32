package dev.linger.programs.workloads;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** One transaction on an in-memory H2 table of constant size: an update and a grouped query. */
final class SqlTransaction implements Operation {
  private static final int ACCOUNTS = 10_000;

  private final Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
  private final PreparedStatement update;
  private final PreparedStatement query;
  private int account;

  SqlTransaction() throws SQLException {
    try (Statement setup = connection.createStatement()) {
      setup.execute("create table account(id int primary key, branch varchar, balance bigint)");
      setup.execute(
          "insert into account select x, 'branch ' || mod(x, 8), 100 from system_range(0, %d)"
              .formatted(ACCOUNTS));
    }
    connection.setAutoCommit(false);
    update = connection.prepareStatement("update account set balance = balance + 1 where id = ?");
    query =
        connection.prepareStatement(
            "select branch, sum(balance) from account where id between ? and ? group by branch");
  }

  @Override
  public long run() throws SQLException {
    account = (account + 7919) % ACCOUNTS;
    update.setInt(1, account);
    long total = update.executeUpdate();
    query.setInt(1, account);
    query.setInt(2, account + 50);
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        total += rows.getString(1).length() + rows.getLong(2);
      }
    }
    connection.commit();
    return total;
  }
}
