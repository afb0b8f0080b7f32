package com.example.servers;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The application that {@link TomcatHost} deploys. Each deployment has its own copy of this class.
 */
@SuppressWarnings("serial") // It is never stored.
public final class CatalogServlet extends HttpServlet {
  private static final int PRODUCTS = 1_500;
  private static final Map<String, String> PAGES = new HashMap<>();

  @Override
  public void init() {
    for (int i = 0; i < PRODUCTS; i++) {
      PAGES.put("product " + i, ("Product " + i + ". ").repeat(12));
    }
    if ("save at exit".equals(getInitParameter("settings"))) {
      Runtime.getRuntime().addShutdownHook(new Thread(PAGES::clear, "catalog-saver"));
    }
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    int number = Integer.parseInt(request.getPathInfo().substring(1));
    response.getWriter().print(PAGES.get("product " + number % PRODUCTS));
  }
}
