package dev.linger.programs.workloads;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** A servlet in embedded Tomcat that renders a page of search results. */
final class Catalogue extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final String END = "</ul></html>";
  private static final String REQUEST =
      "GET /search?q=blue+lamp&count=40 HTTP/1.1\r\nHost: localhost\r\nAccept: text/html\r\n\r\n";

  static List<Operation> serve(int connections) throws IOException, LifecycleException {
    Logger.getLogger("").setLevel(Level.WARNING);
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    Connector connector = tomcat.getConnector();
    connector.setProperty("address", InetAddress.getLoopbackAddress().getHostAddress());
    connector.setProperty("maxKeepAliveRequests", "-1");
    connector.setProperty("connectionTimeout", "-1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "catalogue", new Catalogue()).addMapping("/search");
    tomcat.start();
    List<Operation> clients = new ArrayList<>();
    for (int i = 0; i < connections; i++) {
      clients.add(
          new Exchange(
              connector.getLocalPort(), REQUEST.getBytes(US_ASCII), END.getBytes(US_ASCII)));
    }
    return clients;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String query = request.getParameter("q");
    String page =
        IntStream.range(0, Integer.parseInt(request.getParameter("count")))
            .mapToObj(i -> "<li><a href=\"/article/" + i + "\">" + query + " " + i + "</a></li>")
            .collect(Collectors.joining("\n", "<html><ul>", END));
    response.setContentType("text/html;charset=UTF-8");
    response.getWriter().write(page);
  }
}
