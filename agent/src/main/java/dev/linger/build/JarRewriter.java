package dev.linger.build;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/**
 * Does at build time what would otherwise cost the host CPU time at each start. The JVM links a
 * lambda or a record's methods by generating classes, and then compiles the generator. That took
 * more time than all of Linger's own work, and it can fail for good in a full heap.
 */
public final class JarRewriter {
  private JarRewriter() {}

  /** Rewrites the jar with this path. */
  public static void main(String[] arguments) throws IOException {
    Path jar = Path.of(arguments[0]);
    Map<String, byte[]> files = new LinkedHashMap<>();
    LocalDateTime time;
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      time = zip.entries().nextElement().getTimeLocal();
      for (ZipEntry entry : Collections.list(zip.entries())) {
        try (InputStream in = zip.getInputStream(entry)) {
          files.put(entry.getName(), in.readAllBytes());
        }
      }
    }
    rewrite(files);
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        out.putNextEntry(uncompressed(file.getKey(), file.getValue(), time));
        out.write(file.getValue());
      }
    }
  }

  /** Rewrites the class files among some files, and adds those that they need. */
  static void rewrite(Map<String, byte[]> files) {
    Map<String, ClassNode> classes = new LinkedHashMap<>();
    files.forEach(
        (name, bytes) -> {
          if (name.endsWith(".class")) {
            ClassNode type = new ClassNode();
            new ClassReader(bytes).accept(type, 0);
            classes.put(type.name, type);
          }
        });
    List<ClassNode> all = new ArrayList<>(classes.values());
    for (ClassNode type : classes.values()) {
      RecordMethods.desugar(type);
      all.addAll(Lambdas.desugar(type, classes.getOrDefault(type.nestHostClass, type)));
    }
    for (ClassNode type : all) {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      files.put(type.name + ".class", writer.toByteArray());
    }
  }

  private static ZipEntry uncompressed(String name, byte[] bytes, LocalDateTime time) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(bytes.length);
    entry.setCrc(checksum.getValue());
    entry.setTimeLocal(time);
    return entry;
  }
}
