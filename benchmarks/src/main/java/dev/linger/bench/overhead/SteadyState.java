package dev.linger.bench.overhead;

import static dev.linger.bench.overhead.Table.format;

import dev.linger.programs.workloads.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Lays the rows out as tables. Beside each ratio stands the range of the forks. */
record SteadyState(List<Row> rows, List<Column> columns) {

  List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    tables.add(times("Time per operation", rows, Slice::timePerOperation));
    tables.add(times("CPU time per operation", rows, Slice::cpuPerOperation));
    tables.add(allocation());
    List<Row> tomcat = rows.stream().filter(row -> row.workload() == Workload.TOMCAT).toList();
    if (!tomcat.isEmpty()) {
      tables.add(times("99th percentile latency", tomcat, Slice::p99Nanos));
    }
    Table warmth = new Table("How warm the JVMs were", List.of("Workload", "Forks", "Busiest JIT"));
    for (Row row : rows) {
      warmth.add(
          List.of(
              row.workload().label(),
              String.valueOf(row.forks().size()),
              format("%.0f%%", 100 * row.compilerShare())));
    }
    tables.add(warmth);
    return tables;
  }

  private Table times(String title, List<Row> shown, ToDoubleFunction<Slice> nanos) {
    Table table = table(title);
    for (Row row : shown) {
      String plain = format("%,.1f us", row.value(Column.PLAIN, nanos) / 1e3);
      table.add(line(row.workload().label(), plain, column -> ratio(row, column, nanos)));
    }
    return table;
  }

  /** A ratio to next to nothing would be noise, so such a row gives the bytes themselves. */
  private Table allocation() {
    Table table = table("Allocated bytes per operation");
    for (Row row : rows) {
      Function<Column, String> bytes =
          column -> format("%,.0f B", row.value(column, Slice::bytesPerOperation));
      boolean allocates = row.value(Column.PLAIN, Slice::bytesPerOperation) >= 16;
      table.add(
          line(
              row.workload().label(),
              bytes.apply(Column.PLAIN),
              allocates ? column -> ratio(row, column, Slice::bytesPerOperation) : bytes));
    }
    return table;
  }

  private Table table(String title) {
    return new Table(title, line("Workload", Column.PLAIN.label(), Column::label));
  }

  private List<String> line(String name, String plain, Function<Column, String> cell) {
    List<String> cells = new ArrayList<>(List.of(name, plain));
    columns.stream().map(cell).forEach(cells::add);
    return cells;
  }

  private static String ratio(Row row, Column column, ToDoubleFunction<Slice> figure) {
    return row.isNoisy() && column != Column.NOISE
        ? "too noisy"
        : row.ratio(column, figure).text(2);
  }
}
