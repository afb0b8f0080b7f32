package com.example.servers;

import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;

/** An ActiveMQ Classic broker with a KahaDB store. */
public final class ActiveMqBroker {
  private ActiveMqBroker() {}

  public static void main(String[] arguments) throws Exception {
    Loopback address = Loopback.free();
    start(address);
    address.announce();
  }

  private static void start(Loopback address) throws Exception {
    BrokerService broker = new BrokerService();
    broker.setUseJmx(false);
    broker.addConnector("tcp://" + address.address());
    broker.start();
    broker.waitUntilStarted();
  }

  /** Persistent orders in a queue, prices on a topic, and requests that want a reply. */
  static final class Clients implements Client {
    private static final long PATIENCE_MILLIS = 60_000;
    private static final int ORDERS_PER_REQUEST = 10;
    private static final String BODY = "sku=4711;quantity=2;".repeat(25);

    private final Session session;
    private final MessageProducer producer;
    private final Queue orders;
    private final Queue quotes;
    private final Topic prices;
    private final MessageConsumer warehouse;
    private final MessageConsumer sales;
    private final MessageConsumer ticker;

    Clients(Loopback server) throws JMSException {
      Connection connection =
          new ActiveMQConnectionFactory("tcp://" + server.address()).createConnection();
      connection.start();
      session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
      producer = session.createProducer(null);
      orders = session.createQueue("orders");
      quotes = session.createQueue("quotes");
      prices = session.createTopic("prices");
      warehouse = session.createConsumer(orders);
      sales = session.createConsumer(quotes);
      ticker = session.createConsumer(prices);
    }

    @Override
    public void use(int number) throws JMSException {
      producer.send(orders, session.createTextMessage(BODY));
      receive(warehouse);
      producer.send(prices, session.createTextMessage(BODY));
      receive(ticker);
      if (number % ORDERS_PER_REQUEST == 0) {
        var replies = session.createTemporaryQueue();
        requestQuote(replies);
        replies.delete();
      }
    }

    /** A request's temporary queue is not deleted, and its connection stays open. */
    @Override
    public void misuse(int number) throws JMSException {
      requestQuote(session.createTemporaryQueue());
    }

    private void requestQuote(Destination replies) throws JMSException {
      try (MessageConsumer requester = session.createConsumer(replies)) {
        Message request = session.createTextMessage(BODY);
        request.setJMSReplyTo(replies);
        producer.send(quotes, request);
        producer.send(receive(sales).getJMSReplyTo(), session.createTextMessage("19.99"));
        receive(requester);
      }
    }

    private static Message receive(MessageConsumer consumer) throws JMSException {
      Message message = consumer.receive(PATIENCE_MILLIS);
      if (message == null) {
        throw new JMSException("no message came for " + consumer);
      }
      return message;
    }
  }
}
