package dev.linger.agent.source.bytecode;

import dev.linger.agent.instrument.ClassCatalog;
import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * One quick pass over a class file: its reference fields, and which methods may allocate. Most do
 * not, and ASM copies those without decoding them, which is most of the cost of starting up.
 */
final class ClassOutline {
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  private static final int INVOKE_DYNAMIC = 18;

  private final ClassReader reader;
  private final byte[] bytes;
  private final char[] buffer;
  private final String fields;
  private final int[] codeLengths;
  private final int[] allocations;
  private int offset;

  ClassOutline(ClassReader reader, byte[] bytes) {
    this.reader = reader;
    this.bytes = bytes;
    this.buffer = new char[reader.getMaxStringLength()];
    offset = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
    fields = readFields();
    int methods = next();
    codeLengths = new int[methods];
    allocations = new int[methods];
    for (int method = 0; method < methods; method++) {
      offset += 6;
      for (int attributes = next(); attributes > 0; attributes--) {
        int end = attributeEnd();
        if (reader.readUTF8(offset, buffer).equals("Code")) {
          codeLengths[method] = reader.readInt(offset + 10);
          allocations[method] = scan(offset + 14, codeLengths[method]);
          offset += 14 + codeLengths[method];
          int handlers = next();
          offset += 8 * handlers;
          skipAttributes();
        }
        offset = end;
      }
    }
    skipAttributes();
  }

  /** The reference fields, as {@link ClassCatalog#fieldsOf} describes them. */
  String fields() {
    return fields;
  }

  int codeLength(int method) {
    return codeLengths[method];
  }

  /** At least the number of a method's hook points. */
  int allocations(int method) {
    return allocations[method];
  }

  boolean allocates() {
    for (int count : allocations) {
      if (count > 0) {
        return true;
      }
    }
    return false;
  }

  private int next() {
    offset += 2;
    return reader.readUnsignedShort(offset - 2);
  }

  private void skipAttributes() {
    for (int attributes = next(); attributes > 0; attributes--) {
      offset = attributeEnd();
    }
  }

  /**
   * The JVM checks a class only after its transformers. ASM would allocate whatever length an
   * unknown attribute claims, and a negative one would have the same code scanned again and again.
   */
  private int attributeEnd() {
    int length = reader.readInt(offset + 2);
    if (length < 0 || length > bytes.length - offset - 6) {
      throw new IllegalArgumentException("an attribute's length is out of range");
    }
    return offset + 6 + length;
  }

  private String readFields() {
    StringBuilder references = new StringBuilder();
    Set<String> names = new HashSet<>();
    boolean ambiguous = false;
    for (int count = next(); count > 0; count--) {
      boolean isStatic = (reader.readUnsignedShort(offset) & Opcodes.ACC_STATIC) != 0;
      String name = reader.readUTF8(offset + 2, buffer);
      String type = reader.readUTF8(offset + 4, buffer);
      ambiguous |= !names.add(name);
      if (type.length() > 1) {
        char kind =
            isStatic
                ? ClassCatalog.STATIC
                : type.length() == 2 ? ClassCatalog.PRIMITIVE_ARRAY : ClassCatalog.OBJECT;
        references.append(kind).append(name).append('/');
      }
      offset += 6;
      skipAttributes();
    }
    // Fields are looked up by name, and reading a number as a reference would crash the JVM.
    return ambiguous || references.length() == 0 ? "" : references.toString();
  }

  /** Looks at every byte, so an operand can pass for an opcode. That only costs a little time. */
  private int scan(int start, int length) {
    int count = 0;
    for (int i = start; i < start + length - 2; i++) {
      int opcode = bytes[i] & 0xFF;
      if (opcode >= Opcodes.INVOKEVIRTUAL
          && opcode <= Opcodes.MULTIANEWARRAY
          && allocates(opcode, i + 1)) {
        count++;
      }
    }
    return count;
  }

  private boolean allocates(int opcode, int operand) {
    if (opcode == Opcodes.NEWARRAY) {
      return true;
    }
    int index = reader.readUnsignedShort(operand);
    int item = index < reader.getItemCount() ? reader.getItem(index) : 0;
    int tag = item == 0 ? 0 : bytes[item - 1];
    return switch (opcode) {
      case Opcodes.NEW, Opcodes.ANEWARRAY, Opcodes.MULTIANEWARRAY -> tag == CLASS;
      case Opcodes.INVOKEDYNAMIC -> tag == INVOKE_DYNAMIC;
      case Opcodes.INVOKEVIRTUAL, Opcodes.INVOKESPECIAL, Opcodes.INVOKESTATIC ->
          tag == METHOD
              && AllocatingCalls.mayAllocate(
                  reader.readUTF8(reader.getItem(reader.readUnsignedShort(item + 2)), buffer));
      default -> false;
    };
  }
}
