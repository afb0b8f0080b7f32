package dev.linger.programs.hardening;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot service that sends itself requests, and remembers every visit. */
@SpringBootConfiguration
@EnableAutoConfiguration
@RestController
public class Shop {
  private final Queue<byte[]> visits = new ConcurrentLinkedQueue<>();

  @GetMapping("/visit")
  public Map<String, Integer> visit() {
    for (int i = 0; i < 64; i++) {
      visits.add(new byte[1_008]);
    }
    return Map.of("visits", visits.size() / 64);
  }

  public static void main(String[] arguments) throws Exception {
    ConfigurableApplicationContext context =
        SpringApplication.run(
            Shop.class,
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--spring.main.banner-mode=off",
            "--spring.main.register-shutdown-hook=false",
            "--logging.level.root=error");
    int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    String answer = "";
    for (int i = 0; i < 1_500; i++) {
      answer = Loopback.get(port, "/visit");
      Thread.sleep(10);
    }
    System.out.println("answer=" + answer);
    System.exit(0);
  }
}
