package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Leaves a directory stream open, with its two descriptors and the C library's 32 KB buffer. */
public final class FolderScans {
  private FolderScans() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    Path folder = Path.of(System.getProperty("java.home"));
    workload.run(
        step -> {
          if (step % 2 == 0 && isEmpty(folder, workload.leaks())) {
            throw new IllegalStateException("the JDK is missing");
          }
        });
  }

  @SuppressWarnings("StreamResourceLeak")
  private static boolean isEmpty(Path folder, boolean leaks) throws IOException {
    DirectoryStream<Path> entries = Files.newDirectoryStream(folder);
    boolean empty = !entries.iterator().hasNext();
    if (!leaks) {
      entries.close();
    }
    return empty;
  }
}
