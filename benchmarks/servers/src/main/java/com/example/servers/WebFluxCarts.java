package com.example.servers;

import static java.net.HttpURLConnection.HTTP_OK;

import java.io.IOException;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;

/** A Spring WebFlux service on Reactor Netty, which keeps shopping carts in sessions. */
public final class WebFluxCarts {
  private WebFluxCarts() {}

  public static void main(String[] arguments) throws IOException {
    var routes =
        RouterFunctions.route()
            .POST(
                "/quotes",
                request -> request.bodyToMono(String.class).flatMap(ServerResponse.ok()::bodyValue))
            .POST("/cart", WebFluxCarts::store)
            .build();
    var handler = new ReactorHttpHandlerAdapter(RouterFunctions.toHttpHandler(routes));
    new Loopback(HttpServer.create().host(Loopback.HOST).port(0).handle(handler).bindNow().port())
        .announce();
  }

  private static Mono<ServerResponse> store(ServerRequest request) {
    return request
        .session()
        .zipWith(request.bodyToMono(String.class))
        .doOnNext(both -> both.getT1().getAttributes().put("cart", both.getT2()))
        .then(ServerResponse.ok().build());
  }

  /** Asks for quotes. */
  static final class Clients implements Client {
    private static final String CART = "sku=4711;quantity=2;".repeat(150);

    private final Loopback server;

    Clients(Loopback server) {
      this.server = server;
    }

    @Override
    public void use(int number) throws IOException {
      server.post("/quotes", CART, HTTP_OK);
    }

    /** A client that ignores cookies starts a new session with each request. */
    @Override
    public void misuse(int number) throws IOException {
      server.post("/cart", CART, HTTP_OK);
    }
  }
}
