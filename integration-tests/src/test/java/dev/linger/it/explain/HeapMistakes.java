package dev.linger.it.explain;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.File;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLWarning;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.session.StandardManager;

/**
 * Makes each mistake of the catalogue that a holder shows. Its near miss keeps as much memory in a
 * way that looks alike, and for which the catalogue's advice would be wrong.
 */
@SuppressWarnings({"FutureReturnValueIgnored", "StaticAssignmentOfThrowable"})
final class HeapMistakes {
  private static final int ENTRIES = 1_000;

  // Each mistake has a holder of its own.
  static final Set<String> NAMES = new HashSet<>();
  static final List<Thread> UNSTARTED = new ArrayList<>();
  static final StandardManager SESSIONS = new StandardManager();
  static final List<Object> WRITTEN = new ArrayList<>();
  static final List<Object> FINALIZABLE = new ArrayList<>();
  static final ScheduledThreadPoolExecutor SCHEDULER = new ScheduledThreadPoolExecutor(1);
  static final Timer TIMER = new Timer();
  static final ExecutorCompletionService<byte[]> FINISHED =
      new ExecutorCompletionService<>(Runnable::run);
  static final List<Object> RESULTS = new ArrayList<>();
  static final ExecutorService POOL = Executors.newFixedThreadPool(1);
  static final Deque<Runnable> HISTORY = new ArrayDeque<>();
  static final CompletableFuture<String> SHUTDOWN = new CompletableFuture<>();
  static final List<CompletableFuture<String>> PENDING = new ArrayList<>();
  static final List<Thread> VIRTUAL = new ArrayList<>();
  static final List<SQLWarning> LOGGED = new ArrayList<>();
  static final ThreadLocal<List<byte[]>> TRAIL = ThreadLocal.withInitial(ArrayList::new);
  static final List<byte[]> SHARED_TRAIL = new ArrayList<>();
  static final List<Object> SCRATCH = new ArrayList<>();
  static final List<LinkedBlockingQueue<byte[]>> QUEUES = new ArrayList<>();
  static Cache<Integer, byte[]> cache;
  static ObjectOutputStream journal;
  static SQLWarning warnings;
  static Map<Object, Object> byKey;

  private final boolean near;

  HeapMistakes(boolean near) {
    this.near = near;
  }

  /** An MBean, since its superclass is one. */
  static final class Bean extends javax.management.timer.Timer {
    final List<byte[]> data = new ArrayList<>();
  }

  static final class Deployment extends URLClassLoader {
    final byte[] application = new byte[50_000];

    Deployment(Path jar) throws IOException {
      super(new URL[] {jar.toUri().toURL()}, getPlatformClassLoader());
    }
  }

  static final class Handle {
    final byte[] data = payload();

    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    protected void finalize() {
      Mistakes.waitForGood();
    }
  }

  static final class Reminder extends TimerTask {
    final byte[] data = payload();

    @Override
    public void run() {}
  }

  private static byte[] payload() {
    return new byte[1_000];
  }

  private static Runnable task() {
    byte[] data = payload();
    return () -> Arrays.fill(data, (byte) 1);
  }

  void make(Path driverJar) throws Exception {
    SESSIONS.setContext(new StandardContext());
    cache =
        near
            ? Caffeine.newBuilder().maximumSize(2 * ENTRIES).build()
            : Caffeine.newBuilder().build();
    journal = new ObjectOutputStream(OutputStream.nullOutputStream());
    byKey = near ? new HashMap<>() : new WeakHashMap<>();
    POOL.execute(Mistakes::waitForGood);
    Stream.generate(LinkedBlockingQueue<byte[]>::new).limit(100).forEach(QUEUES::add);
    Bean bean = new Bean();
    ManagementFactory.getPlatformMBeanServer().registerMBean(bean, new ObjectName("shop:id=all"));
    for (int i = 0; i < ENTRIES; i++) {
      register(i, bean);
      store(i);
      schedule();
      QUEUES.get(near ? i % QUEUES.size() : 0).add(payload());
      (near ? SHARED_TRAIL : TRAIL.get()).add(payload());
      useNettysThreadLocal();
      startVirtualThread();
    }
    for (int i = 0; i < 20; i++) {
      addHookAndDriver(driverJar);
    }
    System.gc();
  }

  private void register(int i, Bean only) throws Exception {
    String name = "missing/".repeat(50) + i;
    if (near) {
      NAMES.add(name);
      only.data.add(payload());
    } else {
      new File(name).deleteOnExit();
      Bean bean = new Bean();
      bean.data.add(payload());
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(bean, new ObjectName("shop:id=" + i));
    }
    String id = near ? "only" : "id" + i;
    (SESSIONS.findSession(id) == null ? SESSIONS.createSession(id) : SESSIONS.findSession(id))
        .setNote("note" + i, payload());
  }

  private void store(int i) throws IOException {
    cache.put(i, payload());
    byte[] message = payload();
    journal.writeObject(message);
    Object key = new Object();
    byKey.put(key, List.of(key, payload()));
    Handle handle = new Handle();
    SQLWarning warning = new SQLWarning("x".repeat(500));
    if (near) {
      journal.reset();
      WRITTEN.add(message);
      FINALIZABLE.add(handle);
      LOGGED.add(warning);
    } else {
      warning.setNextWarning(warnings);
      warnings = warning;
    }
  }

  private void schedule() throws InterruptedException {
    Reminder reminder = new Reminder();
    TIMER.schedule(reminder, 86_400_000L + SCHEDULER.getQueue().size());
    FINISHED.submit(HeapMistakes::payload);
    CompletableFuture<String> future = near ? new CompletableFuture<>() : SHUTDOWN;
    future.thenRun(task());
    future.thenRun(task());
    for (int i = 0; i < 10; i++) {
      Future<?> timeout = SCHEDULER.schedule(() -> {}, 1, TimeUnit.DAYS);
      if (!near) {
        timeout.cancel(false);
      }
    }
    if (near) {
      RESULTS.add(FINISHED.take());
      PENDING.add(future);
      HISTORY.add(task());
    } else {
      // The timer drops a cancelled task that is the next one due.
      if (SCHEDULER.getQueue().size() > 10) {
        reminder.cancel();
      }
      POOL.execute(task());
    }
  }

  private void useNettysThreadLocal() {
    FastThreadLocal<char[]> scratch =
        new FastThreadLocal<>() {
          @Override
          protected char[] initialValue() {
            return new char[12_000];
          }
        };
    char[] value = scratch.get();
    if (near) {
      SCRATCH.add(value);
      scratch.remove();
    }
  }

  private void startVirtualThread() throws ReflectiveOperationException {
    Runnable work = near ? () -> {} : Mistakes::waitForGood;
    VIRTUAL.add(
        (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work));
  }

  private void addHookAndDriver(Path driverJar) throws Exception {
    byte[] data = new byte[50_000];
    Thread hook = new Thread(() -> Arrays.fill(data, (byte) 1));
    if (near) {
      byte[] settings = new byte[50_000];
      UNSTARTED.add(hook);
      DriverManager.registerDriver(
          (Driver)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Driver.class},
                  (proxy, method, arguments) -> "" + settings.length));
    } else {
      Runtime.getRuntime().addShutdownHook(hook);
      Class.forName("org.h2.Driver", true, new Deployment(driverJar));
    }
  }
}
