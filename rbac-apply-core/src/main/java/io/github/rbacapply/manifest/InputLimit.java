package io.github.rbacapply.manifest;

/** The limits on one input, which together keep reading it within a 256 MB heap. */
enum InputLimit {
  BYTES(24 << 20, "24 MiB. Split it into several files."),
  /** Characters of one key or value. A full Secret needs 1.4 MiB. */
  VALUE_CHARACTERS(4 << 20, "4 MiB for one key or value. Shorten it; is a quote left open?"),
  /** Characters from one key or value to the end of the next. */
  LOOK_AHEAD(
      5 << 20,
      "4 MiB for one key or value, or 5 MiB with its comments and indentation. Shorten it; is a quote left open?"),
  /** The sum of the squares of YAML's line lengths in KiB, which the parser's time follows. */
  LONG_LINES(
      4096 * 4096,
      "4 MiB for one key or value, or for one line of YAML, and less if several lines are very long. Break the lines, split the file, or use JSON."),
  DEPTH(200, "200 levels of nesting. Check its brackets and indentation."),
  VALUES(1_000_000, "1000000 keys and values. Split it into several files."),
  /** More than fit in etcd. */
  OBJECT_VALUES(400_000, "400000 keys and values in one object. Split the object."),
  /** More than a server takes in a request. */
  OBJECT_CHARACTERS(4 << 20, "4 MiB of text in one object. Split the object."),
  OBJECTS(100_000, "100000 objects. Split it into several files."),
  ANCHORS(100_000, "100000 anchors in a document. Remove some."),
  /** Each key or value counts as 16 more than its text. */
  ALIASED_CHARACTERS(16 << 20, "16 MiB repeated by aliases. Use fewer or smaller aliases.");

  final int most;
  private final String amountAndFix;

  InputLimit(int most, String amountAndFix) {
    this.most = most;
    this.amountAndFix = amountAndFix;
  }

  void check(long amount, int line) {
    if (amount > most) {
      throw new LineProblem(line, "the input exceeds the limit of " + amountAndFix);
    }
  }

  /** Counts keys and values against {@link #VALUES}. */
  static final class ValueCount {
    private int held;
    private int kept;

    /** Counts those of the current document. */
    void hold(int values, int line) {
      held += values;
      VALUES.check(held + kept / 2, line);
    }

    /** Those that outlive the document count half, since the model is smaller than the tree. */
    void keep(int values) {
      kept += values;
    }

    void endDocument() {
      held = 0;
    }
  }
}
