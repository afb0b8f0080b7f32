package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CompilerDirectivesTest {
  /** One bad pattern makes the JVM drop them all, and say so to nobody. */
  @Test
  void theJvmAcceptsThem() {
    new CompilerDirectives().addOnce();

    assertThat(DiagnosticCommands.run("Compiler.directives_print").orElseThrow())
        .contains("dev/linger/agent/chains/fields/JvmFields");
  }
}
