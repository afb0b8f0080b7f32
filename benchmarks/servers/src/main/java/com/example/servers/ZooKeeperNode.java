package com.example.servers;

import static org.apache.zookeeper.CreateMode.EPHEMERAL_SEQUENTIAL;
import static org.apache.zookeeper.CreateMode.PERSISTENT;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** A standalone ZooKeeper server. */
public final class ZooKeeperNode {
  private static final int TICK_MILLIS = 2000;
  private static final int MOST_CONNECTIONS = 60;

  private ZooKeeperNode() {}

  public static void main(String[] arguments) throws Exception {
    start().announce();
  }

  private static Loopback start() throws Exception {
    File data = new File("zookeeper");
    ServerCnxnFactory connections =
        ServerCnxnFactory.createFactory(
            new InetSocketAddress(Loopback.host(), 0), MOST_CONNECTIONS);
    connections.startup(new ZooKeeperServer(data, data, TICK_MILLIS));
    return new Loopback(connections.getLocalPort());
  }

  /** Workers that take locks and watch their settings, and short sessions that come and go. */
  static final class Clients implements Client {
    private static final int SESSION_MILLIS = 40_000;
    private static final int SETTINGS = 200;
    private static final int LOCKS_PER_SESSION = 50;
    private static final int SETTING_BYTES = 300;
    private static final int RESULT_BYTES = 1500;

    private final Loopback server;
    private final ZooKeeper worker;

    Clients(Loopback server) throws Exception {
      this.server = server;
      worker = connect();
      for (String folder : List.of("/settings", "/locks", "/members", "/results")) {
        worker.create(folder, new byte[0], OPEN_ACL_UNSAFE, PERSISTENT);
      }
      for (int i = 0; i < SETTINGS; i++) {
        worker.create("/settings/" + i, new byte[SETTING_BYTES], OPEN_ACL_UNSAFE, PERSISTENT);
      }
    }

    @Override
    public void use(int number) throws Exception {
      String setting = "/settings/" + number % SETTINGS;
      String lock = worker.create("/locks/lock-", null, OPEN_ACL_UNSAFE, EPHEMERAL_SEQUENTIAL);
      worker.getChildren("/locks", false);
      worker.setData(setting, new byte[SETTING_BYTES], -1);
      worker.getData(setting, true, null);
      worker.delete(lock, -1);
      if (number % LOCKS_PER_SESSION == 0) {
        try (ZooKeeper member = connect()) {
          member.create("/members/member-", null, OPEN_ACL_UNSAFE, EPHEMERAL_SEQUENTIAL);
          member.getChildren("/members", true);
        }
      }
    }

    /** Each job stores its result in a persistent znode, which nobody deletes. */
    @Override
    public void misuse(int number) throws Exception {
      worker.create("/results/job-" + number, new byte[RESULT_BYTES], OPEN_ACL_UNSAFE, PERSISTENT);
    }

    private ZooKeeper connect() throws IOException {
      return new ZooKeeper(server.address(), SESSION_MILLIS, event -> {});
    }
  }
}
