package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.logging.LogManager;
import javax.management.MBeanServer;
import javax.management.MBeanServerBuilder;
import javax.management.MBeanServerDelegate;

/** Chooses its log manager and MBean server in {@code main}, as application servers do. */
public final class LateConfiguration {
  private LateConfiguration() {}

  public static final class Logs extends LogManager {}

  public static final class Beans extends MBeanServerBuilder {
    @Override
    public MBeanServer newMBeanServer(String domain, MBeanServer outer, MBeanServerDelegate d) {
      return super.newMBeanServer("own", outer, d);
    }
  }

  public static void main(String[] arguments) {
    LeakProfiler.start();
    LeakProfiler.dump(Path.of("early.jfr"));
    System.setProperty("java.util.logging.manager", Logs.class.getName());
    System.setProperty("javax.management.builder.initial", Beans.class.getName());
    System.out.println("logs=" + LogManager.getLogManager().getClass().getSimpleName());
    System.out.println("beans=" + ManagementFactory.getPlatformMBeanServer().getDefaultDomain());
    Witness.testify();
  }
}
