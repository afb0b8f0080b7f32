package dev.linger.programs.workloads;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;

/**
 * One request and its answer on an open loopback connection. This client allocates nothing, so what
 * a profiler adds is added to the server.
 */
final class Exchange implements Operation {
  private final Socket socket;
  private final byte[] request;
  private final byte[] ending;
  private final byte[] answer = new byte[1 << 16];

  /** The answer is complete when it ends with {@code ending}. */
  Exchange(int port, byte[] request, byte[] ending) throws IOException {
    this.socket = new Socket(InetAddress.getLoopbackAddress(), port);
    this.request = request;
    this.ending = ending;
    socket.setTcpNoDelay(true);
  }

  @Override
  public long run() throws IOException {
    socket.getOutputStream().write(request);
    int length = 0;
    while (length < ending.length
        || !Arrays.equals(answer, length - ending.length, length, ending, 0, ending.length)) {
      int count = socket.getInputStream().read(answer, length, answer.length - length);
      if (count <= 0) {
        throw new EOFException("the answer has no end after " + length + " bytes");
      }
      length += count;
    }
    return length;
  }
}
