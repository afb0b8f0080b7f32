package dev.linger.agent.host;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import jdk.internal.access.JavaLangAccess;
import jdk.internal.access.SharedSecrets;

/** Linger's C library. It is unpacked from the agent's jar, loaded, and deleted again at once. */
public final class NativeLibrary {
  private boolean loaded;
  private String problem = "the native library has not been loaded";

  /** Loads it through a file in this folder, unless it is loaded. Tells whether it is. */
  public synchronized boolean load(Path folder) {
    if (loaded) {
      return true;
    }
    String platform =
        System.getProperty("os.name").toLowerCase(Locale.ROOT)
            + "-"
            + System.getProperty("os.arch");
    try (InputStream in =
        NativeLibrary.class
            .getClassLoader()
            .getResourceAsStream("dev/linger/native/" + platform + "/liblinger.so")) {
      if (in == null) {
        problem = "this jar has no native library for " + platform;
      } else {
        load(in, folder.toAbsolutePath());
        loaded = true;
      }
    } catch (NoSuchFileException e) {
      problem = cannotUnpack(folder, "it does not exist");
    } catch (AccessDeniedException e) {
      problem = cannotUnpack(folder, "permission denied");
    } catch (IOException e) {
      problem = cannotUnpack(folder, String.valueOf(e.getMessage()));
    } catch (UnsatisfiedLinkError | ReflectiveOperationException e) {
      String message = String.valueOf(e.getMessage());
      problem =
          "the native library does not load from "
              + folder
              + " ("
              + message.substring(message.lastIndexOf(':') + 1).strip()
              + "); if that folder is noexec, set library-dir to another";
    }
    return loaded;
  }

  public synchronized boolean isLoaded() {
    return loaded;
  }

  /** Why it is not loaded, in words for the user. */
  public synchronized Optional<String> problem() {
    return loaded ? Optional.empty() : Optional.of(problem);
  }

  private static String cannotUnpack(Path folder, String why) {
    return "the native library cannot be unpacked in "
        + folder
        + " ("
        + why
        + "); set library-dir to another folder";
  }

  private static void load(InputStream library, Path folder)
      throws IOException, ReflectiveOperationException {
    Path file = PrivateFiles.createIn(folder);
    try {
      try (OutputStream out = new FileOutputStream(file.toFile())) {
        library.transferTo(out);
      }
      // Without this, JDK 24 and later warn the user. Its return type differs between releases.
      JavaLangAccess.class
          .getMethod("addEnableNativeAccess", Module.class)
          .invoke(SharedSecrets.getJavaLangAccess(), NativeLibrary.class.getModule());
      System.load(file.toString());
    } finally {
      Files.delete(file);
    }
  }
}
