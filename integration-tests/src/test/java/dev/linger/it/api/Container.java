package dev.linger.it.api;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarInputStream;

/** Runs the {@link Puppet} as a web container or an executable jar's launcher would. */
final class Container {
  private Container() {}

  /** Takes {@code child-first JAR}, or {@code nested OUTER_JAR ENTRY}. */
  public static void main(String[] args) throws Exception {
    Path jar = Path.of(args[1]);
    ClassLoader library =
        args[0].equals("nested")
            ? new NestedJarLoader(jar, args[2])
            : new ChildFirstLoader(jar, null);
    URL classes = Container.class.getProtectionDomain().getCodeSource().getLocation();
    Class<?> puppet =
        new ChildFirstLoader(Path.of(classes.toURI()), library)
            .loadClass("dev.linger.it.api.Puppet");
    if (puppet.getClassLoader().loadClass("dev.linger.LeakProfiler").getClassLoader() != library) {
      throw new IllegalStateException("the API did not come from the application's own copy");
    }
    puppet.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
  }

  private static final class ChildFirstLoader extends URLClassLoader {
    ChildFirstLoader(Path entry, ClassLoader parent) throws MalformedURLException {
      super(new URL[] {entry.toUri().toURL()}, parent == null ? getSystemClassLoader() : parent);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      boolean own = !name.startsWith("java.") && findResource(fileOf(name)) != null;
      return own ? findClass(name) : super.loadClass(name, resolve);
    }
  }

  /** Reads a jar inside a jar. Its URLs open only through its own handler, and are not files. */
  private static final class NestedJarLoader extends ClassLoader {
    /** The empty name stands for the whole inner jar. */
    private final Map<String, byte[]> entries = new HashMap<>();

    private final String root;
    private final ProtectionDomain domain;

    NestedJarLoader(Path outer, String inner) throws IOException {
      super(getPlatformClassLoader());
      try (JarFile file = new JarFile(outer.toFile())) {
        entries.put("", file.getInputStream(file.getEntry(inner)).readAllBytes());
      }
      try (JarInputStream jar = new JarInputStream(new ByteArrayInputStream(entries.get("")))) {
        for (JarEntry entry = jar.getNextJarEntry(); entry != null; entry = jar.getNextJarEntry()) {
          entries.put(entry.getName(), jar.readAllBytes());
        }
      }
      root = outer.toUri() + "!/" + inner + "!/";
      domain = new ProtectionDomain(new CodeSource(findResource(""), (CodeSigner[]) null), null);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      byte[] bytes = entries.get(fileOf(name));
      if (bytes == null) {
        throw new ClassNotFoundException(name);
      }
      return defineClass(name, bytes, 0, bytes.length, domain);
    }

    @Override
    protected URL findResource(String name) {
      try {
        return entries.containsKey(name)
            ? new URL("jar", "", -1, root + name, new Handler(entries.get(name)))
            : null;
      } catch (MalformedURLException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class Handler extends URLStreamHandler {
    private final byte[] content;

    Handler(byte[] content) {
      this.content = content;
    }

    @Override
    protected URLConnection openConnection(URL location) {
      return new URLConnection(location) {
        @Override
        public void connect() {}

        @Override
        public InputStream getInputStream() {
          return new ByteArrayInputStream(content);
        }
      };
    }
  }

  private static String fileOf(String className) {
    return className.replace('.', '/') + ".class";
  }
}
