package com.example.servers;

import static java.net.HttpURLConnection.HTTP_OK;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;

/** A lone Hazelcast member that runs jobs, each of which has a map of its own. */
public final class HazelcastMember {
  private static final int ENTRIES_PER_JOB = 5;

  private HazelcastMember() {}

  public static void main(String[] arguments) throws IOException {
    HazelcastInstance member = Hazelcast.newHazelcastInstance(alone());
    HttpServer jobs = HttpServer.create(new InetSocketAddress(Loopback.host(), 0), 0);
    jobs.createContext("/jobs/", request -> run(member, request));
    jobs.start();
    new Loopback(jobs.getAddress().getPort()).announce();
  }

  /**
   * By default a member looks for others, asks cloud providers where it is, and reports its use.
   */
  private static Config alone() throws IOException {
    Config config = new Config();
    config.setProperty("hazelcast.phone.home.enabled", "false");
    config.setProperty("hazelcast.socket.bind.any", "false");
    config.getNetworkConfig().setPort(Loopback.free().port());
    config.getNetworkConfig().getInterfaces().setEnabled(true).addInterface(Loopback.HOST);
    config.getNetworkConfig().getJoin().getAutoDetectionConfig().setEnabled(false);
    config.getNetworkConfig().getJoin().getMulticastConfig().setEnabled(false);
    return config;
  }

  private static void run(HazelcastInstance member, HttpExchange request) throws IOException {
    try (request) {
      IMap<Integer, String> work = member.getMap(request.getRequestURI().getPath());
      for (int i = 0; i < ENTRIES_PER_JOB; i++) {
        work.set(i, "row " + i);
      }
      if (request.getRequestURI().getQuery() == null) {
        work.destroy();
      } else {
        work.clear();
      }
      request.sendResponseHeaders(HTTP_OK, -1);
    }
  }

  /** Submits jobs. */
  static final class Clients implements Client {
    private final Loopback server;

    Clients(Loopback server) {
      this.server = server;
    }

    @Override
    public void use(int number) throws IOException {
      server.get("/jobs/report-" + number);
    }

    /** This kind of job empties its map, and does not destroy it. */
    @Override
    public void misuse(int number) throws IOException {
      server.get("/jobs/import-" + number + "?clear");
    }
  }
}
