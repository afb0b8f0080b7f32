package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Deploys a web application to Tomcat 50 times. Given {@code true}, each one pins its loader. */
public final class Redeploys {
  public static final List<Object> LISTENERS = new CopyOnWriteArrayList<>();

  private Redeploys() {}

  public static void main(String[] arguments) throws Exception {
    Logger.getLogger("").setLevel(Level.SEVERE);
    Path application = Path.of("storefront").toAbsolutePath();
    String servlet = Storefront.class.getName();
    Path file = application.resolve("WEB-INF/classes/" + servlet.replace('.', '/') + ".class");
    Files.createDirectories(file.getParent());
    Files.write(file, Sandbox.bytesOf(Storefront.class));

    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getHost().setAutoDeploy(false);
    tomcat.start();
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      loaders.add(deployOnce(tomcat, application, servlet, arguments[0]));
    }
    System.gc();
    LeakProfiler.dump(Path.of("redeployed.jfr"));
    System.out.println("loaders=" + Heap.survivors(loaders));
    System.exit(0);
  }

  private static WeakReference<ClassLoader> deployOnce(
      Tomcat tomcat, Path application, String servlet, String pin) throws Exception {
    Context context = tomcat.addContext("/shop", application.toString());
    Tomcat.addServlet(context, "storefront", servlet).addMapping("/");
    Loopback.get(tomcat.getConnector().getLocalPort(), "/shop/?pin=" + pin);
    Thread.sleep(200);
    ClassLoader loader = context.getLoader().getClassLoader();
    tomcat.getHost().removeChild(context);
    return new WeakReference<>(loader);
  }
}
