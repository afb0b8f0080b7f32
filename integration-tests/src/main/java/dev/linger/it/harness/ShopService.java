package dev.linger.it.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;

/** The Spring Boot service of the {@code shop} module, running on the loopback address. */
public final class ShopService implements AutoCloseable {
  private static final Path TARGET = Build.ROOT.resolve("integration-tests/shop/target");

  private final Child process;
  private final int port;
  private long orders;

  private ShopService(Child process, int port) {
    this.process = process;
    this.port = port;
  }

  /** Its command line, to which a caller adds flags and perhaps {@code --leak=true}. */
  public static Jvm jvm(Jdk jdk) {
    return jvm(jdk, "Shop");
  }

  /** The same for another main class of its package. */
  public static Jvm jvm(Jdk jdk, String main) {
    return Jvm.of(jdk, "com.example.shop." + main)
        .classPath(TARGET.resolve("classes"), TARGET.resolve("lib/*"));
  }

  /** Starts it, and waits until it listens. */
  public static ShopService start(Jvm jvm) {
    Child process = jvm.start();
    return new ShopService(process, Integer.parseInt(process.await("port=")));
  }

  public Child process() {
    return process;
  }

  /** Places one order, under a number of its own, and waits for the answer. */
  public void order() {
    order("");
  }

  /** Places an order with a tag value of its own, which leaves a meter behind. */
  public void orderFromNewCampaign() {
    order("?campaign=newsletter-" + orders);
  }

  private void order(String query) {
    try {
      URL url = URI.create("http://127.0.0.1:" + port + "/orders/" + orders++ + query).toURL();
      try (InputStream answer = url.openStream()) {
        answer.transferTo(OutputStream.nullOutputStream());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.kill();
  }
}
