package com.shop;

import dev.linger.LeakProfiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** A Spring Boot service that keeps every receipt, or only the last few. It names no meter. */
@SpringBootApplication(proxyBeanMethods = false)
public class Shop {
  private static final Deque<byte[]> RECEIPTS = new ArrayDeque<>();

  /** Takes how many receipts to keep, and the file to which it writes its port. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    int kept = Integer.parseInt(arguments[0]);
    String port =
        SpringApplication.run(
                Shop.class,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.endpoints.web.exposure.include=prometheus")
            .getEnvironment()
            .getProperty("local.server.port");
    // Sampling starts here, so that a run of seconds is not all start-up.
    LeakProfiler.start();
    Files.writeString(Path.of(arguments[1]), port + "\n");
    while (true) {
      RECEIPTS.add(new byte[16_000]);
      if (RECEIPTS.size() > kept) {
        RECEIPTS.remove();
      }
      Thread.sleep(10);
    }
  }
}
