package dev.linger.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SiteTest {
  private static Site block(String... stack) {
    return new Site(Category.MALLOC, "libdb.so", List.of(stack));
  }

  @Test
  void aLibrarysBlocksGoToTheCodeThatCallsItsJavaClasses() {
    Site opened =
        block(
            "libdb.so!open",
            "org.db.core.Jni.open",
            "org.db.api.Db.<init>:3",
            "com.shop.Orders.find:10");
    Site read = block("libdb.so!db::read", "org.db.core.Jni.read", "com.shop.Orders.find:11");

    assertThat(List.of(opened.family(), read.family())).containsOnly("com.shop.Orders.find");
  }

  @Test
  void anApplicationsOwnNativeMethodGoesToItsCaller() {
    assertThat(block("libdb.so!?", "Main.decode", "Main.serve:4", "Main.main:9").caller())
        .isEqualTo("Main.serve:4");
    assertThat(
            block(
                    "libdb.so!?",
                    "com.shop.Jni.decode",
                    "com.shop.Images.load:4",
                    "java.lang.Thread.run:1")
                .caller())
        .isEqualTo("com.shop.Images.load:4");
  }

  @Test
  void aNativeThreadsBlockGoesToItsSymbol() {
    assertThat(block("libdb.so!db::compact").family()).isEqualTo("libdb.so!db::compact");
  }

  @Test
  void classesGoByTheirGeneratorUnlessTheyWereAskedForByName() {
    Site generated =
        new Site(
            Category.CLASSES,
            "Rule*",
            List.of("java.lang.ClassLoader.defineClass:1", "org.gen.Maker.make:2"));
    Site loaded =
        new Site(
            Category.CLASSES,
            "Rule*",
            List.of("org.boot.Loader.loadClass:1", "com.shop.Rules.get:2"));

    assertThat(generated.family()).isEqualTo("org.gen.Maker.make");
    assertThat(loaded.family()).isEqualTo("Rule*");
  }
}
