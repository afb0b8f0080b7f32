package dev.linger.analyzer;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A request that cannot be met. The message is one line for the user, and names the cause. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Refusal(String message) {
    super(message);
  }

  public Refusal(String message, Throwable cause) {
    super(message, cause);
  }

  /** A failure to read or write {@code subject}, in words rather than as an exception's name. */
  public static Refusal of(Object subject, IOException failure) {
    String cause = failure.getMessage();
    if (failure instanceof NoSuchFileException) {
      cause = "no such file or folder";
    } else if (failure instanceof AccessDeniedException) {
      cause = "permission denied";
    } else if (failure instanceof FileSystemException other && other.getReason() != null) {
      cause = other.getReason();
    }
    return new Refusal(subject + ": " + cause, failure);
  }
}
