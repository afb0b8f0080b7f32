package dev.linger.agent.host;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Keeps the optimising compiler's time for the application. Left alone, C2 spends seconds inlining
 * ASM's visitors into each other and the heap walk into itself, just as the application warms up.
 * The directives match Linger's own classes only.
 */
public final class CompilerDirectives {
  private static final String DIRECTIVES =
      """
      [{match: "@/shaded/asm/*.*", c2: {Exclude: true}},
       {match: "@/instrument/*.*", c2: {Exclude: true}},
       {match: "@/chains/*.*", c2: {inline: ["-@/chains/Walk.offer", "-@/chains/Walk.scan*",
         "-@/chains/Walk.drain", "-@/chains/Layouts.*", "-@/chains/Targets.*", "-@/chains/Shapes.fold"]}}]
      """;

  private CompilerDirectives() {}

  public static void add() {
    try {
      Path file = PrivateFiles.createIn(Path.of(System.getProperty("java.io.tmpdir")));
      try {
        try (OutputStream out = new FileOutputStream(file.toFile())) {
          out.write(
              DIRECTIVES.replace("@", "dev/linger/agent").getBytes(StandardCharsets.US_ASCII));
        }
        var unused = DiagnosticCommands.run("Compiler.directives_add \"" + file + "\"");
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      // With no temporary folder, starting up merely costs more.
    }
  }
}
