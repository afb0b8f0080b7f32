package com.example.shop;

import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * The shop as it is after so many orders from new campaigns. It prints {@code ready} then. Most of
 * the orders only leave their meter behind, which takes far less time.
 */
public final class OldShop {
  private static final int WHOLE_ORDERS = 1_000;

  private OldShop() {}

  public static void main(String[] arguments) {
    ConfigurableApplicationContext context = SpringApplication.run(Shop.class);
    Orders orders = context.getBean(Orders.class);
    MeterRegistry meters = context.getBean(MeterRegistry.class);
    for (long number = Long.parseLong(arguments[0]); number > 0; number--) {
      if (number <= WHOLE_ORDERS) {
        orders.order(number, "newsletter-" + number);
      } else {
        meters.summary("orders.size", "order", "any", "campaign", "newsletter-" + number).record(1);
      }
    }
    System.out.println("ready");
  }
}
