package dev.linger.programs.workloads;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** A Netty server that sends 1 KB messages back. Each takes and releases a pooled buffer. */
@ChannelHandler.Sharable
final class Echo extends ChannelInboundHandlerAdapter {
  static List<Operation> serve(int connections) throws IOException, InterruptedException {
    Channel server =
        new ServerBootstrap()
            .group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
            .channel(NioServerSocketChannel.class)
            .childHandler(new Echo())
            .bind(InetAddress.getLoopbackAddress(), 0)
            .sync()
            .channel();
    int port = ((InetSocketAddress) server.localAddress()).getPort();
    byte[] message = new byte[1024];
    message[message.length - 1] = '\n';
    List<Operation> clients = new ArrayList<>();
    for (int i = 0; i < connections; i++) {
      clients.add(new Exchange(port, message, new byte[] {'\n'}));
    }
    return clients;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The client notices a failed write.
  public void channelRead(ChannelHandlerContext context, Object message) {
    context.writeAndFlush(message);
  }
}
