package com.example.servers;

import static java.net.HttpURLConnection.HTTP_OK;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;

/** A Tomcat whose one application is redeployed again and again. */
public final class TomcatHost {
  private static final String APPLICATION = "/catalog";

  private final Tomcat tomcat = new Tomcat();
  private final Path files = Path.of("catalog").toAbsolutePath();

  private TomcatHost() {}

  public static void main(String[] arguments) throws IOException, LifecycleException {
    new TomcatHost().start().announce();
  }

  private Loopback start() throws IOException, LifecycleException {
    String classFile = CatalogServlet.class.getName().replace('.', '/') + ".class";
    Path copy = files.resolve("WEB-INF/classes").resolve(classFile);
    Files.createDirectories(copy.getParent());
    try (InputStream code = TomcatHost.class.getResourceAsStream("/" + classFile)) {
      Files.copy(Objects.requireNonNull(code), copy);
    }
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", Loopback.HOST);
    Tomcat.addServlet(tomcat.addContext("", null), "manager", new Manager()).addMapping("/deploy");
    tomcat.start();
    deploy("");
    return new Loopback(tomcat.getConnector().getLocalPort());
  }

  private synchronized void deploy(String settings) {
    Container earlier = tomcat.getHost().findChild(APPLICATION);
    if (earlier != null) {
      tomcat.getHost().removeChild(earlier);
    }
    Context application = tomcat.addContext(APPLICATION, files.toString());
    Wrapper servlet = Tomcat.addServlet(application, "catalog", CatalogServlet.class.getName());
    servlet.addInitParameter("settings", settings);
    servlet.addMapping("/*");
  }

  @SuppressWarnings("serial") // It is never stored.
  private final class Manager extends HttpServlet {
    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      deploy(String.valueOf(request.getReader().readLine()));
    }
  }

  /** Browses the catalog, and redeploys it once a minute. */
  static final class Clients implements Client {
    private static final int PAGES_PER_DEPLOYMENT = 600;

    private final Loopback server;

    Clients(Loopback server) {
      this.server = server;
    }

    @Override
    public void use(int number) throws IOException {
      if (number % PAGES_PER_DEPLOYMENT == PAGES_PER_DEPLOYMENT - 1) {
        server.post("/deploy", "plain", HTTP_OK);
      }
      server.get(APPLICATION + "/" + number);
    }

    /** This version registers a shutdown hook, which outlives it. */
    @Override
    public void misuse(int number) throws IOException {
      server.post("/deploy", "save at exit", HTTP_OK);
      server.get(APPLICATION + "/" + number);
    }
  }
}
