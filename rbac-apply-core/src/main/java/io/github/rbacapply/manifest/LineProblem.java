package io.github.rbacapply.manifest;

/** What is wrong on one line. Callers add the file and the object. */
final class LineProblem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final int line;

  LineProblem(int line, String problem) {
    super(problem, null, false, false);
    this.line = line;
  }

  /** Returns a fault on the line where {@code text} first has this character. */
  static LineProblem atFirst(int point, String text, String problem) {
    var before = text.codePoints().takeWhile(next -> next != point);
    return new LineProblem(1 + (int) before.filter(next -> next == '\n').count(), problem);
  }

  /** Returns {@code file:line: object: problem}; the object may be empty. */
  String describe(String source, String object) {
    return source + ":" + line + ": " + (object.isEmpty() ? "" : object + ": ") + getMessage();
  }
}
