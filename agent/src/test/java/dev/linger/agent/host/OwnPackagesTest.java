package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import net.bytebuddy.ByteBuddy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnPackagesTest {
  private static Class<?> loaded(String name, String location) throws IOException {
    byte[] bytes = new ByteBuddy().subclass(Object.class).name(name).make().getBytes();
    CodeSource source = new CodeSource(URI.create(location).toURL(), (CodeSigner[]) null);
    return new ClassLoader(null) {
      Class<?> define() {
        return defineClass(name, bytes, 0, bytes.length, new ProtectionDomain(source, null));
      }
    }.define();
  }

  @Test
  void anApplicationsArchiveCountsAndItsLauncherDoesNot() throws IOException {
    Class<?>[] classes = {
      String.class,
      loaded("org.apache.catalina.startup.Bootstrap", "file:/tomcat/bin/bootstrap.jar"),
      loaded("com.shop.web.Storefront", "file:/tomcat/webapps/shop/WEB-INF/classes/"),
      loaded("com.bank.Teller", "jar:file:/bank.jar!/BOOT-INF/classes!/"),
      loaded("io.micrometer.Meter", "jar:file:/bank.jar!/BOOT-INF/lib/micrometer.jar!/")
    };

    assertThat(OwnPackages.detect(classes, "org.apache.catalina.startup.Bootstrap start", "lib"))
        .containsExactly("com.bank", "com.shop");
  }

  @Test
  void inAJarWithItsLibrariesOnlyTheMainClassesProjectCounts(@TempDir Path folder)
      throws IOException {
    Path jar = folder.resolve("my shop.jar");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, "com.shop.app.Main");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    Class<?>[] classes = {
      loaded("com.shop.app.Main", jar.toUri().toString()),
      loaded("io.netty.Channel", jar.toUri().toString())
    };

    assertThat(OwnPackages.detect(classes, jar + " --port 80", jar.toString()))
        .containsExactly("com.shop");
  }

  @Test
  void classesInFoldersCount() throws IOException {
    Class<?>[] classes = {
      loaded("com.shop.ShopTest", "file:/shop/target/test-classes/"),
      loaded("org.junit.Test", "file:/repository/junit.jar")
    };

    assertThat(OwnPackages.detect(classes, "", "")).containsExactly("com.shop");
  }
}
