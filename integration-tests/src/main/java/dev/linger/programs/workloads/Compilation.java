package dev.linger.programs.workloads;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles source files against the class path, and discards the class files. */
final class Compilation implements Operation {
  private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
  private final StandardJavaFileManager files =
      javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
  private final List<Path> sources;

  Compilation(List<Path> sources) {
    this.sources = sources;
  }

  @Override
  public long run() {
    Discarding output = new Discarding(files);
    Iterable<? extends JavaFileObject> units = files.getJavaFileObjectsFromPaths(sources);
    if (!javac.getTask(null, output, null, List.of("-proc:none"), null, units).call()) {
      throw new IllegalStateException("cannot compile " + sources);
    }
    return output.classes;
  }

  private static final class Discarding extends ForwardingJavaFileManager<JavaFileManager> {
    int classes;

    Discarding(JavaFileManager files) {
      super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String name, JavaFileObject.Kind kind, FileObject sibling)
        throws IOException {
      classes++;
      return new ForwardingJavaFileObject<>(
          super.getJavaFileForOutput(location, name, kind, sibling)) {
        @Override
        public OutputStream openOutputStream() {
          return OutputStream.nullOutputStream();
        }
      };
    }
  }
}
