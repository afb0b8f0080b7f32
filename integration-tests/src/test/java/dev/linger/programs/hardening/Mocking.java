package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.util.ArrayList;
import java.util.List;
import org.mockito.MockedStatic;
import org.mockito.Mockito;

/** Has Mockito rewrite a final class, a JDK class and the witness itself. */
public final class Mocking {
  private Mocking() {}

  static final class Greeter {
    String greet() {
      return new String(new char[] {'r', 'e', 'a', 'l'});
    }
  }

  @SuppressWarnings("DirectInvocationOnMock")
  public static void main(String[] arguments) {
    LeakProfiler.start();
    Greeter greeter = Mockito.mock(Greeter.class);
    Mockito.when(greeter.greet()).thenReturn("mocked");
    System.out.println("greetings=" + greeter.greet() + " " + new Greeter().greet());
    List<String> list = Mockito.spy(new ArrayList<String>());
    list.add("seen");
    Mockito.verify(list).add("seen");
    try (MockedStatic<Witness> silenced = Mockito.mockStatic(Witness.class)) {
      Witness.testify();
      silenced.verify(Witness::testify);
    }
    Witness.testify();
  }
}
