package com.example.shop;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Stores an order, and answers with that customer's orders. The table never grows past a bound. */
@RestController
class Orders {
  private static final int ROWS = 200;
  private static final int CUSTOMERS = 20;

  private final Purchases purchases;
  private final MeterRegistry meters;
  private final boolean leak;

  Orders(Purchases purchases, MeterRegistry meters, @Value("${leak:false}") boolean leak) {
    this.purchases = purchases;
    this.meters = meters;
    this.leak = leak;
  }

  @GetMapping("/orders/{number}")
  List<Purchase> order(
      @PathVariable long number, @RequestParam(defaultValue = "none") String campaign) {
    String customer = "customer-" + number % CUSTOMERS;
    purchases.save(new Purchase(1 + number % ROWS, customer, (int) (number % 7)));
    meters
        .summary("orders.size", "order", leak ? "order-" + number : "any", "campaign", campaign)
        .record(1);
    return purchases.findByCustomer(customer);
  }
}
