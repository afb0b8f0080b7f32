package dev.linger.programs.workloads;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Everyday stream code, with many short-lived objects that escape analysis partly removes. */
final class SalesByRegion implements Operation {
  private record Sale(String region, int customer, List<Integer> prices) {}

  private record Total(String region, long amount) {}

  private final List<Sale> sales =
      IntStream.range(0, 1_000)
          .mapToObj(i -> new Sale("region " + i % 20, i * 31 % 400, List.of(i, i + 200, i % 9)))
          .toList();

  @Override
  public long run() {
    Map<String, Long> byRegion =
        sales.stream()
            .filter(sale -> sale.customer() % 5 != 0)
            .map(sale -> new Total(sale.region(), amount(sale)))
            .collect(groupingBy(Total::region, summingLong(Total::amount)));
    List<String> best =
        byRegion.entrySet().stream()
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(5)
            .map(entry -> entry.getKey() + "=" + entry.getValue())
            .toList();
    return best.hashCode() + sales.stream().map(Sale::customer).distinct().count();
  }

  private static long amount(Sale sale) {
    long amount = 0;
    for (int price : sale.prices()) {
      amount += Optional.of(price).filter(p -> p > 3).map(p -> p * 2).orElse(0);
    }
    return amount;
  }
}
