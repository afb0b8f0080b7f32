package com.example.servers;

import static java.net.HttpURLConnection.HTTP_OK;

import groovy.lang.Binding;
import groovy.lang.GroovyClassLoader;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.codehaus.groovy.runtime.InvokerHelper;

/** A Vert.x web service whose pricing rules are Groovy scripts. */
public final class VertxPricing {
  private final GroovyClassLoader compiler = new GroovyClassLoader();
  private final Map<String, Class<?>> rules = new ConcurrentHashMap<>();

  private VertxPricing() {}

  public static void main(String[] arguments) throws IOException {
    new VertxPricing().start().announce();
  }

  private Loopback start() {
    Vertx vertx = Vertx.vertx();
    Router router = Router.router(vertx);
    router.post().handler(BodyHandler.create(false));
    router.post("/rules/:name").blockingHandler(this::store);
    router.post("/preview").blockingHandler(this::preview);
    router
        .get("/prices/:name")
        .handler(request -> answer(request, rules.get(request.pathParam("name"))));
    return new Loopback(
        vertx
            .createHttpServer()
            .requestHandler(router)
            .listen(0, Loopback.HOST)
            .await()
            .actualPort());
  }

  private void store(RoutingContext request) {
    rules.put(request.pathParam("name"), compiler.parseClass(request.body().asString()));
    request.end();
  }

  private void preview(RoutingContext request) {
    answer(request, compiler.parseClass(request.body().asString()));
  }

  private static void answer(RoutingContext request, Class<?> rule) {
    Map<String, Object> variables = new HashMap<>();
    variables.put("quantity", Integer.valueOf(request.queryParams().get("quantity")));
    Object price = InvokerHelper.createScript(rule, new Binding(variables)).run();
    request.json(JsonObject.of("price", price.toString()));
  }

  /** Stores a few rules, and asks for prices. */
  static final class Clients implements Client {
    private static final int RULES = 20;
    private static final int LARGEST_QUANTITY = 37;

    private final Loopback server;

    Clients(Loopback server) throws IOException {
      this.server = server;
      for (int i = 0; i < RULES; i++) {
        server.post("/rules/" + i, rule(i), HTTP_OK);
      }
    }

    @Override
    public void use(int number) throws IOException {
      server.get("/prices/" + number % RULES + "?quantity=" + (1 + number % LARGEST_QUANTITY));
    }

    /** A client writes its figures into the script, so that each call compiles a new class. */
    @Override
    public void misuse(int number) throws IOException {
      server.post("/preview?quantity=3", rule(RULES + number), HTTP_OK);
    }

    private static String rule(int cents) {
      return """
          def net = (1..quantity).sum { it > 10 ? %1$d * 0.9 : %1$d }
          def shipping = net > 5000 ? 0 : 490
          (net + shipping) / 100
          """
          .formatted(cents);
    }
  }
}
