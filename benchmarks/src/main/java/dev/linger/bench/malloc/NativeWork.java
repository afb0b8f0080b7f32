package dev.linger.bench.malloc;

import dev.linger.programs.offheap.Workshop;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Works for as many milliseconds as each line of input says, and prints the time per operation. */
public final class NativeWork {
  private static final int ROWS = 20_000;

  private NativeWork() {}

  private interface Operation {
    void run(int number) throws SQLException;
  }

  public static void main(String[] args) throws Exception {
    Operation operation = args[0].equals("SQLite") ? orders() : NativeWork::blocks;
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    int number = 0;
    for (String line; (line = input.readLine()) != null && !line.isEmpty(); ) {
      long start = System.nanoTime();
      long end = start + Long.parseLong(line) * 1_000_000;
      int first = number;
      do {
        operation.run(number++);
      } while (System.nanoTime() - end < 0);
      System.out.println("nanos=" + (System.nanoTime() - start) / (number - first));
    }
  }

  /** The worst case: nothing but calls of malloc and free, a hundred of each. */
  private static void blocks(int number) {
    for (int i = 0; i < 100; i++) {
      int size = 32 + ((number + i) & 15) * 16;
      Workshop.Way.MALLOC.release(Workshop.Way.MALLOC.allocate(size), size);
    }
  }

  /** Replaces a row of an indexed table, and prepares and runs a query that sorts. */
  private static Operation orders() throws SQLException {
    Connection database = DriverManager.getConnection("jdbc:sqlite::memory:");
    try (Statement setUp = database.createStatement()) {
      setUp.execute("create table orders(id integer primary key, customer integer, note text)");
      setUp.execute("create index by_customer on orders(customer)");
    }
    PreparedStatement write = database.prepareStatement("replace into orders values(?, ?, ?)");
    Operation replace =
        number -> {
          write.setInt(1, number % ROWS);
          write.setInt(2, number % 1_000);
          write.setString(3, "order number " + number);
          write.executeUpdate();
        };
    for (int row = 0; row < ROWS; row++) {
      replace.run(row);
    }
    return number -> {
      replace.run(number);
      try (PreparedStatement read =
          database.prepareStatement("select note from orders where customer = ? order by note")) {
        read.setInt(1, number % 1_000);
        try (ResultSet rows = read.executeQuery()) {
          while (rows.next()) {
            rows.getString(1);
          }
        }
      }
    };
  }
}
