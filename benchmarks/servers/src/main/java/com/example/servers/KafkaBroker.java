package com.example.servers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/** A Kafka broker that is its own KRaft controller, and keeps two minutes of a topic. */
public final class KafkaBroker {
  private KafkaBroker() {}

  public static void main(String[] arguments) throws Exception {
    Loopback broker = Loopback.free();
    start(broker, Loopback.free());
    broker.announce();
  }

  private static void start(Loopback broker, Loopback controller) throws Exception {
    Path file =
        Files.writeString(
            Path.of("server.properties"),
            """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
            advertised.listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@%2$s
            offsets.topic.replication.factor=1
            log.dirs=logs
            log.roll.ms=60000
            log.retention.ms=120000
            log.retention.check.interval.ms=30000
            """
                .formatted(broker.address(), controller.address()));
    String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    StorageTool.execute(format, System.err);
    Properties settings = new Properties();
    try (var reader = Files.newBufferedReader(file)) {
      settings.load(reader);
    }
    new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM).startup();
  }

  /** A producer, and a consumer group that keeps up with it. */
  static final class Clients implements Client {
    private static final String TOPIC = "clicks";
    private static final int PARTITIONS = 12;
    private static final int RECORDS_PER_BATCH = 10;
    private static final String CLICK = "/products/search?page=2 ".repeat(20);

    private final Admin admin;
    private final Producer<String, String> producer;
    private final Consumer<String, String> consumer;

    Clients(Loopback server) throws Exception {
      Map<String, Object> settings = new HashMap<>();
      settings.put("bootstrap.servers", server.address());
      settings.put("enable.metrics.push", "false");
      admin = Admin.create(settings);
      admin.createTopics(List.of(new NewTopic(TOPIC, PARTITIONS, (short) 1))).all().get();
      producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
      settings.put("group.id", "analytics");
      consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
      consumer.subscribe(List.of(TOPIC));
    }

    @Override
    public void use(int number) throws Exception {
      String visitor = "visitor-" + number;
      var sent =
          Stream.generate(() -> new ProducerRecord<>(TOPIC, visitor, CLICK))
              .limit(RECORDS_PER_BATCH)
              .map(producer::send)
              .toList();
      for (var acknowledgement : sent) {
        acknowledgement.get();
      }
      consumer.poll(Duration.ZERO);
    }

    /** Each run of a job commits offsets under a new group id. The broker keeps them for a week. */
    @Override
    public void misuse(int number) throws Exception {
      Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
      for (int partition = 0; partition < PARTITIONS; partition++) {
        offsets.put(
            new TopicPartition(TOPIC, partition),
            new OffsetAndMetadata(number, "exports/run-" + number + "/part-" + partition));
      }
      admin.alterConsumerGroupOffsets("export-" + Uuid.randomUuid(), offsets).all().get();
    }
  }
}
