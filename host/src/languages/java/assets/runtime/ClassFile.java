import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** A class as javac wrote it: what it uses, and a copy whose chance repeats. Chapter 4 of the JVM's specification has the format. */
final class ClassFile {
    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11, SIGNATURE = 12;
    /** By its tag, the bytes of a constant that is no text. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int PUBLIC = 1, PRIVATE = 2, TRANSIENT = 0x80, INTERFACE = 0x200, SYNTHETIC = 0x1000;
    private static final int ALOAD_0 = 0x2A, DUP = 0x59, DUP_X1 = 0x5A, IRETURN = 0xAC, GETFIELD = 0xB4, PUTFIELD = 0xB5;
    private static final int INVOKESPECIAL = 0xB7, INVOKESTATIC = 0xB8, NEW = 0xBB;
    private static final Set<String> BY_CHANCE = Set.of(
            "java/lang/Math.random()D", "java/lang/StrictMath.random()D", "java/util/Collections.shuffle(Ljava/util/List;)V");

    /** The fields and methods that it refers to. */
    final List<Member> members = new ArrayList<>();
    final List<String> interfaces = new ArrayList<>();
    /** The classes that it catches, with Throwable for a finally. */
    final List<String> caught = new ArrayList<>();
    /** Those that it declares, as in "hashCode()I". */
    final List<String> methods = new ArrayList<>();

    private final ByteBuffer bytes;
    /** Where each constant's contents start. */
    private final int[] constants;
    private final int flagsAt;
    private final int fieldsAt;
    private final int methodsAt;
    /** Where each method's instructions start and end. */
    private final List<int[]> bodies = new ArrayList<>();

    private final ByteArrayOutputStream added = new ByteArrayOutputStream();
    private int count;

    static final class Member {
        int number;
        String owner;
        String name;
        String type;
    }

    ClassFile(byte[] file) {
        bytes = ByteBuffer.wrap(file).position(8);
        count = bytes.getChar();
        constants = new int[count];
        for (int number = 1; number < count; number++) {
            int tag = bytes.get();
            constants[number] = bytes.position();
            skip(tag == TEXT ? bytes.getChar() : SIZES[tag]);
            number += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        readMembers();
        flagsAt = bytes.position();
        skip(6);
        for (int left = bytes.getChar(); left > 0; left--) {
            interfaces.add(className(bytes.getChar()));
        }
        fieldsAt = bytes.position();
        readDeclarations(new ArrayList<>());
        methodsAt = bytes.position();
        readDeclarations(methods);
    }

    /** It draws from MatchboxChance, and its objects get their hashes there: the JVM is told to give them all the same. */
    byte[] repeatable() throws IOException {
        int chance = add(CLASS, addText("MatchboxChance"));
        for (Member member : members) {
            String whole = member.owner + "." + member.name + member.type;
            if (BY_CHANCE.contains(whole)) {
                bytes.putChar(constants[member.number], (char) chance);
            } else if (whole.equals("java/util/Random.<init>()V")) {
                replaceNew(member.number, addMember(METHOD, chance, "newRandom", "()Ljava/util/Random;"));
            }
        }
        boolean needsHash = (bytes.getChar(flagsAt) & INTERFACE) == 0
                && className(bytes.getChar(flagsAt + 4)).equals("java/lang/Object")
                && !methods.contains("hashCode()I");
        byte[] field = needsHash ? shorts(PRIVATE | TRANSIENT | SYNTHETIC, addText("$hash"), addText("I"), 0) : shorts();
        byte[] method = needsHash ? hashMethod(chance) : shorts();

        byte[] file = bytes.array();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        bytes.putChar(8, (char) count);
        out.write(file, 0, flagsAt);
        added.writeTo(out);
        out.write(file, flagsAt, fieldsAt - flagsAt);
        writeTable(out, fieldsAt, methodsAt, field);
        writeTable(out, methodsAt, file.length, method);
        return out.toByteArray();
    }

    private void readMembers() {
        for (int number = 1; number < constants.length; number++) {
            int at = constants[number];
            if (at > 0 && bytes.get(at - 1) >= FIELD && bytes.get(at - 1) <= INTERFACE_METHOD) {
                Member member = new Member();
                int signature = constants[bytes.getChar(at + 2)];
                member.number = number;
                member.owner = className(bytes.getChar(at));
                member.name = text(bytes.getChar(signature));
                member.type = text(bytes.getChar(signature + 2));
                members.add(member);
            }
        }
    }

    private void readDeclarations(List<String> into) {
        for (int left = bytes.getChar(); left > 0; left--) {
            skip(2);
            into.add(text(bytes.getChar()) + text(bytes.getChar()));
            for (int attributes = bytes.getChar(); attributes > 0; attributes--) {
                String name = text(bytes.getChar());
                int end = bytes.getInt() + bytes.position();
                if (name.equals("Code")) {
                    readCode();
                }
                bytes.position(end);
            }
        }
    }

    private void readCode() {
        skip(4);
        int length = bytes.getInt();
        bodies.add(new int[] {bytes.position(), bytes.position() + length});
        skip(length);
        for (int left = bytes.getChar(); left > 0; left--) {
            skip(6);
            int type = bytes.getChar();
            caught.add(type == 0 ? "java/lang/Throwable" : className(type));
        }
    }

    /** Puts a call of the factory, padded with the instruction 0 that does nothing, in place of each use of the constructor. */
    private void replaceNew(int constructor, int factory) {
        byte[] old = ByteBuffer.allocate(7).put((byte) NEW).putChar(bytes.getChar(constants[constructor]))
                .put((byte) DUP).put((byte) INVOKESPECIAL).putChar((char) constructor).array();
        for (int[] body : bodies) {
            for (int at = body[0]; at + old.length <= body[1]; at++) {
                if (Arrays.equals(bytes.array(), at, at + old.length, old, 0, old.length)) {
                    bytes.put(at, (byte) INVOKESTATIC).putChar(at + 1, (char) factory).putInt(at + 3, 0);
                }
            }
        }
    }

    /** {@code public int hashCode() { return $hash = MatchboxChance.hash($hash); }} */
    private byte[] hashMethod(int chance) throws IOException {
        char field = (char) addMember(FIELD, bytes.getChar(flagsAt + 2), "$hash", "I");
        char hash = (char) addMember(METHOD, chance, "hash", "(I)I");
        int length = 13;
        int stack = 3;
        byte[] head = shorts(PUBLIC | SYNTHETIC, addText("hashCode"), addText("()I"), 1, addText("Code"), 0, length + 12, stack, 1, 0, length);
        return ByteBuffer.allocate(head.length + length + 4).put(head)
                .put((byte) ALOAD_0).put((byte) ALOAD_0).put((byte) GETFIELD).putChar(field)
                .put((byte) INVOKESTATIC).putChar(hash)
                .put((byte) DUP_X1).put((byte) PUTFIELD).putChar(field).put((byte) IRETURN).array();
    }

    /** One that starts with its count, with any new entry put first. */
    private void writeTable(ByteArrayOutputStream out, int start, int end, byte[] entry) throws IOException {
        out.write(shorts(bytes.getChar(start) + (entry.length > 0 ? 1 : 0)));
        out.write(entry);
        out.write(bytes.array(), start + 2, end - start - 2);
    }

    private int addMember(int tag, int owner, String name, String type) throws IOException {
        return add(tag, owner, add(SIGNATURE, addText(name), addText(type)));
    }

    private int addText(String text) throws IOException {
        added.write(TEXT);
        new DataOutputStream(added).writeUTF(text);
        return count++;
    }

    private int add(int tag, int... numbers) throws IOException {
        added.write(tag);
        added.write(shorts(numbers));
        return count++;
    }

    private static byte[] shorts(int... numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * numbers.length);
        for (int number : numbers) {
            bytes.putChar((char) number);
        }
        return bytes.array();
    }

    private String className(int number) {
        return text(bytes.getChar(constants[number]));
    }

    private String text(int number) {
        return new String(bytes.array(), constants[number] + 2, bytes.getChar(constants[number]), StandardCharsets.UTF_8);
    }

    private void skip(int length) {
        bytes.position(bytes.position() + length);
    }
}
