package dev.linger.it.holders;

import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Three hidden classes that a list keeps, and one that only its loader does. */
public final class HiddenClasses {
  static final int BYTES = 4 << 20;

  private static final List<Class<?>> KEPT = new ArrayList<>();

  private HiddenClasses() {}

  static final class Template {
    private Template() {}
  }

  public static void main(String[] args) throws Exception {
    byte[] classFile;
    try (InputStream in = HiddenClasses.class.getResourceAsStream("HiddenClasses$Template.class")) {
      classFile = Objects.requireNonNull(in).readAllBytes();
    }
    for (int i = 0; i < 3; i++) {
      KEPT.add(
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(classFile, new byte[BYTES], true)
              .lookupClass());
    }
    MethodHandles.lookup()
        .defineHiddenClassWithClassData(classFile, new byte[BYTES], true, ClassOption.STRONG);
  }
}
