package com.example.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;

/** A port on the only address that the servers listen on. */
record Loopback(int port) {
  static final String HOST = "127.0.0.1";
  private static final int TIMEOUT_MILLIS = 60_000;

  static InetAddress host() throws IOException {
    return InetAddress.getAllByName(HOST)[0];
  }

  static Loopback free() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, host())) {
      return new Loopback(socket.getLocalPort());
    }
  }

  /**
   * Prints {@code port=N}. Then it clears soft references for each line of standard input, and ends
   * this server with that input.
   */
  void announce() throws IOException {
    System.out.println("port=" + port);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (input.readLine() != null) {
      SoftReferences.clear();
      System.out.println("cleared");
    }
    Runtime.getRuntime().halt(0);
  }

  String address() {
    return HOST + ":" + port;
  }

  void get(String path) throws IOException {
    expect(HttpURLConnection.HTTP_OK, open(path));
  }

  void post(String path, String body, int status) throws IOException {
    HttpURLConnection request = open(path);
    request.setDoOutput(true);
    request.setRequestProperty("Content-Type", "text/plain");
    try (OutputStream out = request.getOutputStream()) {
      out.write(body.getBytes(UTF_8));
    }
    expect(status, request);
  }

  private HttpURLConnection open(String path) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) URI.create("http://" + address() + path).toURL().openConnection();
    request.setReadTimeout(TIMEOUT_MILLIS);
    return request;
  }

  private static void expect(int expected, HttpURLConnection request) throws IOException {
    int status = request.getResponseCode();
    boolean refused = status >= HttpURLConnection.HTTP_BAD_REQUEST;
    try (InputStream answer = refused ? request.getErrorStream() : request.getInputStream()) {
      if (answer != null) {
        answer.transferTo(OutputStream.nullOutputStream());
      }
    }
    if (status != expected) {
      throw new IOException(request.getURL() + " answered " + status + ", not " + expected);
    }
  }
}
