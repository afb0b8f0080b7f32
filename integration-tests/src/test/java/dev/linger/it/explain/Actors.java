package dev.linger.it.explain;

import com.typesafe.config.ConfigFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;

/** Thousands of actors, of which one gets most orders. It is blocked, or else it keeps them. */
public final class Actors {
  static final int ACTORS = 3_000;
  static final int ORDERS = 20_000;

  static ActorSystem system;

  private Actors() {}

  @SuppressWarnings("ArrayRecordComponent")
  record Order(String customer, byte[] body) {}

  /** Forwards orders to a backend, or collects them. */
  public static final class Tenant extends AbstractActor {
    final List<Order> handled = new ArrayList<>();

    @Override
    public Receive createReceive() {
      return receiveBuilder()
          .match(Order.class, handled::add)
          .match(CountDownLatch.class, CountDownLatch::countDown)
          .matchEquals("call", call -> forward())
          .build();
    }

    private void forward() {
      Mistakes.waitForGood();
    }
  }

  static void start(boolean blocked) throws InterruptedException {
    system =
        ActorSystem.create("shop", ConfigFactory.parseString("pekko.jvm-shutdown-hooks = off"));
    CountDownLatch started = new CountDownLatch(blocked ? ACTORS : ACTORS + 1);
    List<ActorRef> tenants =
        IntStream.range(0, ACTORS)
            .mapToObj(i -> system.actorOf(Props.create(Tenant.class), "tenant-" + i))
            .toList();
    tenants.forEach(tenant -> tenant.tell(started, ActorRef.noSender()));
    ActorRef busy = tenants.get(2_345);
    if (blocked) {
      busy.tell("call", ActorRef.noSender());
    }
    for (int i = 0; i < ORDERS; i++) {
      busy.tell(new Order("customer-" + i, new byte[1_000]), ActorRef.noSender());
    }
    busy.tell(started, ActorRef.noSender());
    started.await();
  }

  public static void main(String[] arguments) throws Exception {
    start(/* blocked= */ true);
    System.out.println("ready");
    System.in.read();
    System.exit(0);
  }
}
