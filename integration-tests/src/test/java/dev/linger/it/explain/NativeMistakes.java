package dev.linger.it.explain;

import com.github.luben.zstd.ZstdOutputStream;
import com.googlecode.aviator.AviatorEvaluator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.FileInputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.RandomAccess;
import java.util.concurrent.Executors;
import java.util.zip.Deflater;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBatch;

/** Makes each mistake of the catalogue that a stack shows, or its near miss. */
@SuppressWarnings("StreamResourceLeak")
final class NativeMistakes {
  static final List<Object> KEPT = new ArrayList<>();

  private final boolean near;

  NativeMistakes(boolean near) {
    this.near = near;
  }

  void make() throws Exception {
    RocksDB.loadLibrary();
    Connection database = DriverManager.getConnection("jdbc:sqlite::memory:");
    Path file = Files.write(Path.of("data-" + near), new byte[0]);
    for (int i = 0; i < 300; i++) {
      KEPT.add(near ? new FileInputStream(file.toFile()) : SocketChannel.open());
      open(Files.newDirectoryStream(Path.of(".")));
      open(database.prepareStatement("select '" + "x".repeat(30_000) + "'"));
      define(i);
    }
    // SQLite keeps a few bytes from a statement until its connection is closed.
    open(database);
    for (int i = 0; i < 40; i++) {
      useLibraries();
      Runnable work = near ? Mistakes::waitForGood : () -> {};
      Executors.newFixedThreadPool(1).execute(work);
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      KEPT.add(
          near ? ByteBuffer.allocateDirect(4 << 20) : channel.write(ByteBuffer.allocate(4 << 20)));
    }
    takeRawMemory();
  }

  private void open(AutoCloseable resource) throws Exception {
    KEPT.add(resource);
    if (near) {
      resource.close();
    }
  }

  private void useLibraries() throws Exception {
    Deflater deflater = new Deflater();
    open(deflater::end);
    ByteBuf buffer = PooledByteBufAllocator.DEFAULT.directBuffer(200_000);
    open(buffer::release);
    WriteBatch batch = new WriteBatch();
    batch.put(new byte[8], new byte[400_000]);
    open(batch);
    ZstdOutputStream stream = new ZstdOutputStream(OutputStream.nullOutputStream());
    stream.write(1);
    open(stream);
  }

  /** The near miss keeps class loaders, which no script engine has made. */
  private void define(int i) {
    List<Class<?>> types =
        new ArrayList<>(
            List.of(
                Runnable.class,
                Cloneable.class,
                RandomAccess.class,
                Comparable.class,
                Readable.class,
                AutoCloseable.class,
                Iterable.class));
    Collections.shuffle(types, new Random(near ? 0 : i));
    KEPT.add(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            types.toArray(Class<?>[]::new),
            (proxy, method, arguments) -> null));
    KEPT.add(
        near
            ? Proxy.newProxyInstance(
                new URLClassLoader(new URL[0]),
                new Class<?>[] {Runnable.class},
                (proxy, method, arguments) -> null)
            : AviatorEvaluator.compile("price * " + i));
  }

  private void takeRawMemory() throws Exception {
    Class<?> arena = Class.forName("java.lang.foreign.Arena");
    Object confined = arena.getMethod("ofConfined").invoke(null);
    KEPT.add(arena.getMethod("allocate", long.class).invoke(confined, 4L << 20));
    open((AutoCloseable) confined);
    Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    field.setAccessible(true);
    Object unsafe = field.get(null);
    Object address =
        unsafe.getClass().getMethod("allocateMemory", long.class).invoke(unsafe, 4L << 20);
    open(() -> unsafe.getClass().getMethod("freeMemory", long.class).invoke(unsafe, address));
  }
}
