package dev.linger.agent.source.bytecode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassOutlineTest {
  private final ClassWriter writer = new ClassWriter(0);

  ClassOutlineTest() {
    writer.visit(Opcodes.V17, Opcodes.ACC_ABSTRACT, "shop/Order", null, "java/lang/Object", null);
  }

  private static ClassOutline outline(byte[] classFile) {
    return new ClassOutline(new ClassReader(classFile), classFile);
  }

  @Test
  void onlyReferenceFieldsAreListedEachWithItsKind() {
    writer.visitField(Opcodes.ACC_STATIC, "ALL", "Ljava/util/List;", null, null);
    writer.visitField(Opcodes.ACC_STATIC, "LIMIT", "I", null, 7);
    writer.visitField(0, "id", "J", null, null);
    writer.visitField(0, "note", "[B", null, null);
    writer.visitField(0, "lines", "[[B", null, null);

    assertThat(outline(writer.toByteArray()).fields()).isEqualTo("SALL/Pnote/Olines/");
  }

  @Test
  void noFieldIsListedIfTwoShareAName() {
    writer.visitField(0, "a", "Ljava/lang/Object;", null, null);
    writer.visitField(0, "a", "J", null, null);

    assertThat(outline(writer.toByteArray()).fields()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {-6, Integer.MIN_VALUE, 1_000, Integer.MAX_VALUE})
  void anAttributeThatDoesNotEndAfterItsStartAndInsideTheFileIsRefused(int length) {
    writer.visitMethod(Opcodes.ACC_ABSTRACT | Opcodes.ACC_DEPRECATED, "total", "()J", null, null);
    byte[] classFile = writer.toByteArray();
    // Only the count of the class's own attributes follows the length of the method's attribute.
    ByteBuffer.wrap(classFile).putInt(classFile.length - 6, length);

    assertRefused(classFile);
  }

  @Test
  void anAttributeOfTheClassMayNotClaimMoreBytesThanThereAre() {
    writer.visitSource("Order.java", null);
    byte[] classFile = writer.toByteArray();
    ByteBuffer.wrap(classFile).putInt(classFile.length - 6, 1 << 30);

    assertRefused(classFile);
  }

  @Test
  void anAttributeOfCodeMayNotClaimMoreBytesThanThereAre() {
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, "run", "()V", null, null);
    Label start = new Label();
    code.visitLabel(start);
    code.visitLineNumber(1, start);
    code.visitInsn(Opcodes.RETURN);
    byte[] classFile = writer.toByteArray();
    // A table of one line takes six bytes.
    ByteBuffer.wrap(classFile).putInt(classFile.length - 12, 1 << 30);

    assertRefused(classFile);
  }

  private static void assertRefused(byte[] classFile) {
    assertThatThrownBy(() -> outline(classFile))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("an attribute's length is out of range");
  }
}
