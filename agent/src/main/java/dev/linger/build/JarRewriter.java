package dev.linger.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.linger.agent.dump.warmup.OwnClasses;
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
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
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
  private static final String HOOK_AS_COMPILED = "dev/linger/hook/Hook";
  private static final String HOOK_AS_LOADED = "java/lang/LingerHook";

  /** All that sampling and dumps run, without the rewriting of classes and the reading of JFR. */
  private static final Pattern INITIALISED_EARLY =
      Pattern.compile(
          "dev/linger/agent/(?!boot/|entry/|instrument/|source/bytecode/|shaded/).*"
              + "|dev/linger/agent/shaded/events/(?!jfr/).*");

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
            ClassNode type = read(bytes);
            classes.put(type.name, type);
          }
        });
    List<ClassNode> all = new ArrayList<>(classes.values());
    for (ClassNode type : classes.values()) {
      RecordMethods.desugar(type);
      all.addAll(Lambdas.desugar(type, classes.getOrDefault(type.nestHostClass, type)));
    }
    all.add(StringConstants.interning(all));
    List<String> refused = new ArrayList<>();
    Set<String> packages = new TreeSet<>();
    Set<String> initialisers = new TreeSet<>();
    for (ClassNode type : all) {
      if (Substitutions.covers(type.name)) {
        refused.addAll(Substitutions.apply(type));
      }
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      String name = type.name.replace(HOOK_AS_LOADED, HOOK_AS_COMPILED);
      files.put(name + ".class", writer.toByteArray());
      packages.add(name.substring(0, name.lastIndexOf('/')).replace('/', '.'));
      if (INITIALISED_EARLY.matcher(name).matches()
          && type.methods.stream().anyMatch(method -> method.name.equals("<clinit>"))) {
        initialisers.add(name.replace('/', '.'));
      }
    }
    if (!refused.isEmpty()) {
      throw new IllegalStateException(
          "This code cannot be kept apart from the application's collections. For a call, use a loop or add a substitute to PrivateMethods:\n"
              + String.join("\n", refused));
    }
    files.put("dev/linger/packages.txt", String.join("\n", packages).getBytes(ISO_8859_1));
    files.put(OwnClasses.NAMES, String.join("\n", initialisers).getBytes(ISO_8859_1));
  }

  private static ClassNode read(byte[] classFile) {
    ClassReader reader = new ClassReader(withHooksRenamed(classFile));
    ClassNode type = new ClassNode();
    reader.accept(
        Substitutions.covers(reader.getClassName()) ? Substitutions.renaming(type) : type, 0);
    return type;
  }

  /**
   * Every loader sees {@code java.lang}, so the hooks live there. The compiler cannot put them
   * there, so their name is swapped for one of the same length, which moves no offset. Their files
   * stay where they are.
   */
  private static byte[] withHooksRenamed(byte[] classFile) {
    return new String(classFile, ISO_8859_1)
        .replace(HOOK_AS_COMPILED, HOOK_AS_LOADED)
        .getBytes(ISO_8859_1);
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
