package dev.linger.agent.host;

import dev.linger.Options;

/** One-line messages on standard error. */
public final class Log {

  private volatile Options.LogLevel level;

  public Log(Options.LogLevel level) {
    this.level = level;
  }

  public void level(Options.LogLevel level) {
    this.level = level;
  }

  public void warn(String message) {
    print(Options.LogLevel.WARN, message);
  }

  public void info(String message) {
    print(Options.LogLevel.INFO, message);
  }

  public void debug(String message) {
    print(Options.LogLevel.DEBUG, message);
  }

  public void debug(Throwable failure) {
    if (level == Options.LogLevel.DEBUG) {
      failure.printStackTrace();
    }
  }

  private void print(Options.LogLevel least, String message) {
    if (level.compareTo(least) >= 0) {
      StringBuilder line = new StringBuilder("[linger] ");
      for (int i = 0; i < message.length(); i++) {
        line.append(Character.isISOControl(message.charAt(i)) ? '?' : message.charAt(i));
      }
      System.err.println(line);
    }
  }
}
