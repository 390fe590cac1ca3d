package io.github.rbacapply.manifest;

/** What is wrong on one line. Callers add the file and the object. */
final class LineProblem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final int line;
  final String problem;

  LineProblem(int line, String problem) {
    super(problem, null, false, false);
    this.line = line;
    this.problem = problem;
  }

  /** Returns a fault on the line of the character at {@code index}. */
  static LineProblem at(String text, int index, String problem) {
    return new LineProblem(
        1 + (int) text.chars().limit(index).filter(c -> c == '\n').count(), problem);
  }
}
