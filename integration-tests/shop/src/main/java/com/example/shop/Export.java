package com.example.shop;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/**
 * A job that stores purchases in one session, and counts each under a tag of its own. With the
 * argument {@code true} it does both properly, and keeps the purchases and tags itself.
 */
public final class Export {
  static final MeterRegistry METERS = new SimpleMeterRegistry();
  static final List<Object> KEPT = new ArrayList<>();

  private Export() {}

  public static void main(String[] arguments) {
    boolean proper = Boolean.parseBoolean(arguments[0]);
    try (SessionFactory factory =
            new Configuration()
                .addAnnotatedClass(Purchase.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:export")
                .setProperty("hibernate.hbm2ddl.auto", "create")
                .buildSessionFactory();
        Session session = factory.openSession()) {
      session.beginTransaction();
      for (int i = 0; i < 4_000; i++) {
        Purchase purchase = new Purchase(i, "customer", 1);
        session.persist(purchase);
        METERS.counter("exported", "purchase", proper ? "any" : "number-" + i).increment();
        if (proper) {
          KEPT.add(purchase);
          session.flush();
          session.clear();
        }
      }
      KEPT.add(session);
      Runtime.getRuntime().exit(0);
    }
  }
}
