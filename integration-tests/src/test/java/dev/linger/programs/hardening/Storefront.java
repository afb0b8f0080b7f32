package dev.linger.programs.hardening;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The web application that {@link Redeploys} deploys. Each deployment has its own copy. */
public final class Storefront extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final byte[][] PAGES = new byte[512][1_008];

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (Boolean.parseBoolean(request.getParameter("pin"))) {
      Redeploys.LISTENERS.add(this);
    }
    response.getWriter().print(PAGES.length);
  }
}
