package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** A shop on Tomcat gives each visitor a session. A crawler, which keeps no cookies, visits it. */
public final class WebShop {
  private static final String LOOPBACK = "127.0.0.1";

  private WebShop() {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Cart(byte[] recommendations) {}

  private static final class Storefront extends HttpServlet {
    private static final long serialVersionUID = 1;
    private final boolean leaks;

    Storefront(boolean leaks) {
      this.leaks = leaks;
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
      Cart cart = new Cart(new byte[20_000]);
      if (leaks) {
        request.getSession().setAttribute("cart", cart);
      } else {
        request.setAttribute("cart", cart);
      }
      response.setContentLength(0);
    }
  }

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    URL shop = URI.create("http://" + LOOPBACK + ":" + serve(workload.leaks()) + "/").toURL();
    workload.run(
        step -> {
          shop.openStream().close();
          shop.openStream().close();
        });
    System.exit(0);
  }

  /** Returns the port. */
  private static int serve(boolean leaks) throws IOException, LifecycleException {
    Logger.getLogger("").setLevel(Level.WARNING);
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(Files.createTempDirectory(Path.of(""), "tomcat").toAbsolutePath().toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", LOOPBACK);
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "storefront", new Storefront(leaks));
    context.addServletMapping("/", "storefront");
    tomcat.start();
    return tomcat.getConnector().getLocalPort();
  }
}
