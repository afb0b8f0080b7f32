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
  /** The first that matches a method applies. {@code @} and {@code ~} stand for two packages. */
  private static final String DIRECTIVES =
      """
      [{match: ["~/sums/*.*", "~/walk/Flag.of", "~/walk/PathBuilder.*", "~/walk/Layouts.add",
                "~/walk/*.*Permanent", "~/walk/Scanner.scanStatics",
                "@/chains/fields/JvmFields.*", "@/chains/fields/FieldOffsets.*",
                "~/walk/Layouts.describe*", "~/walk/Layouts.kindOf", "~/walk/Types.add",
                "~/walk/Edges.root", "~/walk/CollectionSizes.locate",
                "@/chains/objects/LiveClass.references", "@/chains/Search.*"], c2: {Exclude: true}},
       {match: ["~/*.*", "@/chains/*.*"], c2: {inline: [
         "-~/walk/Scanner.offer", "-~/walk/Scanner.scan*", "-~/walk/Layouts.add",
         "-~/walk/PathTrie.transition", "-~/walk/Frontier.grow", "-~/LongMap.put",
         "-@/chains/Targets.*", "-@/chains/objects/Marks.reset",
         "-@/chains/objects/LiveClass.measure", "-~/walk/EdgeCache.replace"]}},
       {match: ["@/shaded/asm/*.*", "@/shaded/events/*.*", "@/instrument/*.*", "@/dump/*.*",
                "@/recording/*.*", "@/source/bytecode/Class*.*", "@/source/bytecode/Allocati*.*",
                "@/source/bytecode/NewTracker.*", "@/collections/*.*",
                "@/sampling/Tracked.decode", "@/sampling/HeapSamples*.*"], c2: {Exclude: true}}]
      """;

  private boolean added;

  public synchronized void addOnce() {
    if (added) {
      return;
    }
    added = true;
    try {
      Path file = PrivateFiles.createIn(Path.of(System.getProperty("java.io.tmpdir")));
      try {
        try (OutputStream out = new FileOutputStream(file.toFile())) {
          out.write(
              DIRECTIVES
                  .replace("~", "@/shaded/events/heap")
                  .replace("@", "dev/linger/agent")
                  .getBytes(StandardCharsets.US_ASCII));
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
