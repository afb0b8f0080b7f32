package dev.linger.programs.hardening;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;

/** Turns IPv6 off some time after its start, which works only if nobody has used networking. */
public final class LateNetworkSetting {
  private LateNetworkSetting() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Thread.sleep(1_500);
    System.setProperty("java.net.preferIPv4Stack", "true");
    try {
      SocketChannel.open(StandardProtocolFamily.INET6).close();
      System.out.println("ipv6=on");
    } catch (UnsupportedOperationException e) {
      System.out.println("ipv6=off");
    }
  }
}
