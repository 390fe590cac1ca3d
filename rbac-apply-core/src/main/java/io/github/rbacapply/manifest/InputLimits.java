package io.github.rbacapply.manifest;

/** The limits on one input, which together keep reading it within a 256 MB heap. */
final class InputLimits {
  static final int BYTES = 24 << 20;

  /** Characters of one key, value or comment line, as written. A full Secret needs 1.4 MiB. */
  static final int VALUE_CHARACTERS = 4 << 20;

  static final int DEPTH = 200;

  /**
   * Keys and values in the document being read. Those of objects kept from earlier ones count half,
   * since the model is smaller than the tree.
   */
  static final int VALUES = 1_000_000;

  /** Keys and values in one object; more than fit in etcd. */
  static final int OBJECT_VALUES = 400_000;

  /** Characters in the keys and values of one object; more than a server takes in a request. */
  static final int OBJECT_CHARACTERS = 4 << 20;

  static final int OBJECTS = 100_000;
  static final int ANCHORS = 100_000;

  /** Characters that aliases repeat, each key or value counting as 16 more than its text. */
  static final int ALIASED_CHARACTERS = 16 << 20;

  /** Problems, and warnings, that are reported. */
  static final int MESSAGES = 100;

  private int held;
  private int kept;

  /** Counts keys and values of the current document. */
  void hold(int values, int line) {
    held += values;
    if (held + kept / 2 > VALUES) {
      throw exceeded(line, VALUES + " keys and values", "Split it into several files.");
    }
  }

  /** Counts keys and values that outlive the current document, from the next one on. */
  void endDocument(int valuesKept) {
    held = 0;
    kept += valuesKept;
  }

  static void checkDepth(int depth, int line) {
    if (depth > DEPTH) {
      throw exceeded(line, DEPTH + " levels of nesting", "Check its brackets and indentation.");
    }
  }

  static void checkValueLength(int characters, int line) {
    if (characters > VALUE_CHARACTERS) {
      throw exceeded(
          line,
          (VALUE_CHARACTERS >> 20) + " MiB for one key or value",
          "Shorten it; is a quote left open?");
    }
  }

  static Fault exceeded(int line, String limit, String fix) {
    return new Fault(line, "the input exceeds the limit of " + limit + ". " + fix);
  }
}
