package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/**
 * Weak map: it finds the parser of a token stream, but each parser holds its stream, so no key is
 * ever cleared. Modelled on https://github.com/eclipse-epsilon/epsilon/issues/158.
 */
public final class WeakParsers {
  private static final Map<TokenStream, Supplier<Parser>> BY_STREAM = new WeakHashMap<>();

  private record Token(int offset, String text) {}

  private record Parser(TokenStream input) {}

  /** Compared by identity. */
  private static final class TokenStream {
    final List<Token> tokens = new ArrayList<>();
  }

  private WeakParsers() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int i = 0; i < 4; i++) {
            parse(50 + (37 * step + 11 * i) % 170, workload.leaks());
          }
        });
  }

  private static void parse(int length, boolean leaks) {
    TokenStream stream = new TokenStream();
    for (int i = 0; i < length; i++) {
      stream.tokens.add(new Token(8 * i, "name" + i));
    }
    Parser parser = new Parser(stream);
    BY_STREAM.put(parser.input(), leaks ? () -> parser : new WeakReference<>(parser)::get);
  }
}
