package dev.benchstream.ingest.record;

import com.fasterxml.jackson.core.io.NumberInput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;

/**
 * The tokens of plain JSON, straight from bytes: ASCII, with at most one space after a comma or
 * colon. No token includes a line end, so reading stops there without a test for the end of the
 * bytes.
 */
final class PlainJson {
  /** The line is not plain. It may still be good JSON. */
  static final class Unusual extends Exception {
    private static final long serialVersionUID = 1;

    Unusual() {
      super(null, null, false, false);
    }

    static void unless(boolean plain) throws Unusual {
      if (!plain) {
        throw new Unusual();
      }
    }
  }

  private static final int PLAIN = 1;
  private static final int IDENTIFIER = 2;
  private static final byte[] CLASSES = classes();
  private static final int MAX_DIGITS = 18;
  private static final int MAX_NUMBER_LENGTH = 40;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030303030303030L;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1).toArray();
  // A double has 29 bits more than a float; this is their value halfway between two floats.
  private static final long FLOAT_TIE = 1L << 28;
  private static final long LEADING_BIT = 1L << 52;

  private final byte[] bytes;
  private int at;
  private int textFrom;
  private int textTo;
  private int textClasses;

  /** The number that was estimated last is these digits, with so many after the point. */
  private long lastDigits;

  private int lastFraction;

  PlainJson(byte[] bytes) {
    this.bytes = bytes;
  }

  private static byte[] classes() {
    byte[] classes = new byte[256];
    for (char c = ' '; c <= '~'; c++) {
      boolean identifier = Character.isLetterOrDigit(c) || "_.:-".indexOf(c) >= 0;
      classes[c] = (byte) (c == '"' || c == '\\' ? 0 : PLAIN | (identifier ? IDENTIFIER : 0));
    }
    return classes;
  }

  int position() {
    return at;
  }

  void moveTo(int position) {
    at = position;
  }

  byte peek() {
    return bytes[at];
  }

  boolean take(char c) {
    if (bytes[at] != c) {
      return false;
    }
    at++;
    return true;
  }

  boolean take(Literal literal) {
    long[] words = literal.words;
    int last = words.length - 1;
    long differences = (word(at + Long.BYTES * last) ^ words[last]) & literal.lastMask;
    for (int i = 0; i < last; i++) {
      differences |= word(at + Long.BYTES * i) ^ words[i];
    }
    if (differences != 0) {
      return false;
    }
    at += literal.length;
    return true;
  }

  /** Eight bytes, the first lowest. Past the end they are zero, which is in no token. */
  private long word(int from) {
    return from <= bytes.length - Long.BYTES ? (long) WORDS.get(bytes, from) : lastWord(from);
  }

  private long lastWord(int from) {
    long word = 0;
    for (int i = bytes.length - 1; i >= from; i--) {
      word = word << Byte.SIZE | (bytes[i] & 0xFF);
    }
    return word;
  }

  /** What has been taken since a position. */
  Literal since(int position) {
    return new Literal(bytes, position, at);
  }

  void expect(char c) throws Unusual {
    if (!take(c)) {
      throw new Unusual();
    }
  }

  /** Takes a comma and returns true, or takes the closing bracket and returns false. */
  boolean more(char closing) throws Unusual {
    if (take(',')) {
      take(' ');
      return true;
    }
    expect(closing);
    return false;
  }

  /** Takes a key and its colon; the key is then the current text. */
  String key() throws Unusual {
    text();
    expect(':');
    return textValue();
  }

  void text() throws Unusual {
    expect('"');
    byte[] b = bytes;
    int i = at;
    int all = -1;
    for (int classes; (classes = CLASSES[b[i] & 0xFF]) != 0; i++) {
      all &= classes;
    }
    textFrom = at;
    textTo = i;
    textClasses = all;
    at = i;
    expect('"');
    if (textTo - textFrom > LineParser.MAX_IDENTIFIER) {
      throw new Unusual();
    }
  }

  /** Skips a string of any length, which may have escapes. */
  void skipText() throws Unusual {
    expect('"');
    while (!take('"')) {
      if (take('\\')) {
        skipEscape();
      } else if (CLASSES[bytes[at] & 0xFF] != 0) {
        at++;
      } else {
        throw new Unusual();
      }
    }
  }

  private void skipEscape() throws Unusual {
    boolean unicode = take('u');
    for (int i = 0; i < (unicode ? 4 : 1); i++, at++) {
      if ((unicode ? "0123456789abcdefABCDEF" : "\"\\/bfnrt").indexOf(bytes[at]) < 0) {
        throw new Unusual();
      }
    }
  }

  boolean textIsIdentifier() {
    return (textClasses & IDENTIFIER) != 0 && textTo > textFrom;
  }

  String textValue() {
    return new String(bytes, textFrom, textTo - textFrom, StandardCharsets.ISO_8859_1);
  }

  /** A number without sign, fraction or exponent, up to {@code max}. */
  long whole(long max) throws Unusual {
    int from = at;
    long value = 0;
    for (; isDigit(bytes[at]); at++) {
      value = value * 10 + (bytes[at] - '0');
    }
    if (!isInteger(from, at) || at - from > MAX_DIGITS + 1 || value < 0 || value > max) {
      throw new Unusual();
    }
    return value;
  }

  void skipNumber() throws Unusual {
    if (!skipShortDecimal()) {
      skipAnyNumber();
    }
  }

  /** Nearly every number is one: up to 7 digits, a point, and up to 23 more. */
  private boolean skipShortDecimal() {
    int point = at + leadingDigits(word(at));
    if (bytes[point] != '.' || point - at == Long.BYTES || !isInteger(at, point)) {
      return false;
    }
    int end = point + 1;
    int count;
    do {
      count = leadingDigits(word(end));
      end += count;
    } while (count == Long.BYTES && end - point <= 2 * Long.BYTES + 1);
    if (count == Long.BYTES || end == point + 1 || (bytes[end] | 0x20) == 'e') {
      return false;
    }
    at = end;
    return true;
  }

  private void skipAnyNumber() throws Unusual {
    int from = at;
    take('-');
    int digits = at;
    skipDigits();
    if (!isInteger(digits, at)) {
      throw new Unusual();
    }
    if (take('.')) {
      skipDigits();
    }
    if (take('e') || take('E')) {
      if (!take('-')) {
        take('+');
      }
      skipDigits();
    }
    if (at - from > MAX_NUMBER_LENGTH) {
      throw new Unusual();
    }
  }

  private void skipDigits() throws Unusual {
    byte[] b = bytes;
    int i = at;
    while (isDigit(b[i])) {
      i++;
    }
    if (i == at) {
      throw new Unusual();
    }
    at = i;
  }

  double doubleValue() throws Unusual {
    int from = at;
    double estimate = estimate();
    if (Double.isNaN(estimate)) {
      return exact(from);
    }
    if (lastDigits < 2 * LEADING_BIT) {
      // The digits and the power of ten are both exact, so their quotient is rounded correctly.
      return estimate;
    }
    // The estimate is m / 2^k, and the number is digits / (2^f * 5^f). So the number is higher by
    // (digits * 2^(k-f) - m * 5^f) / 5^f units in the last place. That difference is small, so the
    // products may overflow; and 5^f is odd, so there is no tie.
    long bits = Double.doubleToRawLongBits(estimate);
    long m = (bits & (LEADING_BIT - 1)) | LEADING_BIT;
    int k = 52 - Math.getExponent(estimate);
    long fives = POWERS[lastFraction] >> lastFraction;
    long units = Math.round((double) ((lastDigits << (k - lastFraction)) - m * fives) / fives);
    // Across a power of two, the unit changes.
    boolean sameUnit = m + units > LEADING_BIT && m + units < 2 * LEADING_BIT;
    return sameUnit ? Double.longBitsToDouble(bits + units) : exact(from);
  }

  /** The same as {@code (float) doubleValue()}, but 17 digits are as quick as 7. */
  float floatValue() throws Unusual {
    int from = at;
    double estimate = estimate();
    long dropped = Double.doubleToRawLongBits(estimate) & (2 * FLOAT_TIE - 1);
    if (!Double.isNaN(estimate) && Math.abs(dropped - FLOAT_TIE) > 4) {
      return (float) estimate;
    }
    float value = (float) exact(from);
    if (!Float.isFinite(value)) {
      throw new Unusual();
    }
    return value + 0f;
  }

  /**
   * Within two units in the last place; NaN for anything but a short number without sign or
   * exponent.
   */
  private double estimate() {
    long word = word(at);
    int whole = leadingDigits(word);
    long digits = valueOf(word, whole);
    int end = at + whole;
    int fraction = 0;
    if (bytes[end] == '.') {
      int count;
      do {
        word = word(end + 1 + fraction);
        count = leadingDigits(word);
        digits = digits * POWERS[count] + valueOf(word, count);
        fraction += count;
      } while (count == Long.BYTES && fraction < MAX_DIGITS);
      // A point without digits stays unread, and fails as the next token.
      end += fraction + Integer.signum(fraction);
    }
    if (!isInteger(at, at + whole)
        || whole == Long.BYTES
        || whole + fraction > MAX_DIGITS
        || (bytes[end] | 0x20) == 'e') {
      return Double.NaN;
    }
    at = end;
    lastDigits = digits;
    lastFraction = fraction;
    return (double) digits / POWERS[fraction];
  }

  // Digits are taken eight at a time: a loop over them would mispredict the end of nearly every
  // number.
  private static int leadingDigits(long word) {
    long values = word ^ ZEROS;
    return Long.numberOfTrailingZeros(
            ((values + 0x7676767676767676L) | values) & 0x8080808080808080L)
        >>> 3;
  }

  /** Joins neighbouring digits, then pairs, then fours. */
  private static long valueOf(long word, int count) {
    int halfShift = 4 * (Long.BYTES - count);
    long ones = (word ^ ZEROS) << halfShift << halfShift;
    long pairs = (ones * 10 + (ones >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  private double exact(int from) throws Unusual {
    at = from;
    skipAnyNumber();
    return NumberInput.parseDouble(
        new String(bytes, from, at - from, StandardCharsets.ISO_8859_1), true);
  }

  private boolean isInteger(int from, int to) {
    return to > from && (bytes[from] != '0' || to == from + 1);
  }

  private static boolean isDigit(byte b) {
    return (char) (b - '0') < 10;
  }
}
