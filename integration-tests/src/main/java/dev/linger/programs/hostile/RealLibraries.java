package dev.linger.programs.hostile;

import static dev.linger.programs.hostile.Measured.expect;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import io.grpc.netty.shaded.io.netty.bootstrap.ServerBootstrap;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ChannelInitializer;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerSocketChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.rocksdb.RocksDB;

/** Loads and uses the named JNI libraries side by side, from the start and amid collections. */
public final class RealLibraries {
  private static final byte[] TEXT = "an order of the day ".repeat(50).getBytes(UTF_8);

  private RealLibraries() {}

  public static void main(String[] libraries) throws Throwable {
    Measured.atOnce(
        () -> {
          Measured.collectOften();
          List<Thread> users = new ArrayList<>();
          for (String library : libraries) {
            users.add(
                Measured.inBackground(
                    switch (library) {
                      case "rocksdb" -> RealLibraries::rocksDb;
                      case "sqlite" -> RealLibraries::sqlite;
                      case "zstd" -> RealLibraries::zstd;
                      case "epoll" -> RealLibraries::epoll;
                      default -> throw new IllegalArgumentException(library);
                    }));
          }
          for (Thread user : users) {
            user.join();
          }
        });
  }

  private static void rocksDb() throws Exception {
    RocksDB.loadLibrary();
    try (RocksDB store =
        RocksDB.open(Files.createTempDirectory(Path.of("."), "store").toString())) {
      for (int i = 0; i < 3_000; i++) {
        byte[] key = Integer.toString(i).getBytes(UTF_8);
        store.put(key, TEXT);
        expect(Arrays.equals(store.get(key), TEXT));
      }
    }
  }

  private static void sqlite() throws Exception {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite::memory:");
        Statement statement = database.createStatement()) {
      statement.execute("create table orders (body)");
      for (int i = 1; i <= 1_000; i++) {
        statement.execute("insert into orders values (randomblob(1000))");
        try (ResultSet count = statement.executeQuery("select count(*) from orders")) {
          expect(count.getInt(1) == i);
        }
      }
    }
  }

  private static void zstd() {
    for (int i = 0; i < 3_000; i++) {
      expect(Arrays.equals(Zstd.decompress(Zstd.compress(TEXT), TEXT.length), TEXT));
    }
  }

  @SuppressWarnings("deprecation")
  private static void epoll() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    Channel server =
        new ServerBootstrap()
            .group(new EpollEventLoopGroup(1))
            .channel(EpollServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel.pipeline().addLast(new Echo());
                  }
                })
            .bind(loopback, 0)
            .sync()
            .channel();
    for (int i = 0; i < 200; i++) {
      try (Socket client =
          new Socket(loopback, ((InetSocketAddress) server.localAddress()).getPort())) {
        client.getOutputStream().write(TEXT);
        expect(Arrays.equals(client.getInputStream().readNBytes(TEXT.length), TEXT));
      }
    }
  }

  private static final class Echo extends ChannelInboundHandlerAdapter {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The client sees a failure.
    public void channelRead(ChannelHandlerContext context, Object message) {
      context.writeAndFlush(message);
    }
  }
}
