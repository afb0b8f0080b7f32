package com.example.shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Listens on a free port of the loopback address, and prints {@code port=N} once it is ready. With
 * {@code --leak=true}, each request to {@code /orders/N} leaves a meter behind. So does each new
 * {@code ?campaign=}.
 */
@SpringBootApplication
public class Shop {
  public static void main(String[] arguments) {
    ConfigurableApplicationContext context = SpringApplication.run(Shop.class, arguments);
    System.out.println("port=" + context.getEnvironment().getProperty("local.server.port"));
  }
}
