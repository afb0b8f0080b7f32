package com.example.servers;

import java.io.IOException;

/** The clients of the Spring Boot shop, which is in the {@code services} module. */
final class SpringShop implements Client {
  private static final int CAMPAIGNS = 8;
  private static final int ORDERS_PER_SCRAPE = 150;

  private final Loopback server;

  SpringShop(Loopback server) {
    this.server = server;
  }

  @Override
  public void use(int number) throws IOException {
    server.get("/orders/" + number + "?campaign=spring-" + number % CAMPAIGNS);
    if (number % ORDERS_PER_SCRAPE == 0) {
      server.get("/actuator/health");
    }
  }

  /** A newsletter gives each reader a campaign code of their own, and the code is a tag. */
  @Override
  public void misuse(int number) throws IOException {
    server.get("/orders/" + number + "?campaign=newsletter-" + number);
  }
}
