package dev.linger.programs.heap;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.linger.programs.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import javax.management.ObjectName;

/**
 * Class loader: each deployment of a plug-in, with its own copy of Jackson's parser, registers an
 * MBean. Unless it is unregistered, the MBean server pins the whole deployment.
 */
public final class Redeploys {
  private Redeploys() {}

  /** The plug-in's management interface. */
  public interface PluginMBean {
    String getGreeting() throws IOException;
  }

  /** The plug-in, which is loaded anew for each deployment. */
  public static final class Plugin implements PluginMBean {
    private static final JsonFactory JSON = new JsonFactory();

    @Override
    public String getGreeting() throws IOException {
      try (JsonParser parser = JSON.createParser("\"hello\"")) {
        return parser.nextTextValue();
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          if (step % 20 == 0) {
            ObjectName name = new ObjectName("shop:type=Plugin,deployment=" + step);
            deploy(name);
            if (!workload.leaks()) {
              ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            }
          }
        });
  }

  private static void deploy(ObjectName name) throws Exception {
    URL[] jars = {locationOf(Plugin.class), locationOf(JsonFactory.class)};
    try (URLClassLoader loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      Object plugin = loader.loadClass(Plugin.class.getName()).getConstructor().newInstance();
      ManagementFactory.getPlatformMBeanServer().registerMBean(plugin, name);
      ManagementFactory.getPlatformMBeanServer().getAttribute(name, "Greeting");
    }
  }

  private static URL locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
