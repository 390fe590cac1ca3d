package io.github.rbacapply.model;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import io.github.rbacapply.text.Text;
import java.util.List;

/** Input that cannot be applied. It is refused whole, before anything is written. */
public final class InvalidInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;
  private static final int PROBLEMS_IN_MESSAGE = 20;

  private final ImmutableList<String> problems;

  /** Creates the exception. Each problem names the object, the cause and the fix. */
  public InvalidInputException(List<String> problems) {
    super(summarise(problems));
    this.problems = ImmutableList.copyOf(problems);
  }

  /** Creates the exception for one problem. */
  public InvalidInputException(String problem) {
    this(List.of(problem));
  }

  /** Returns every problem found. */
  public List<String> problems() {
    return problems;
  }

  private static String summarise(List<String> problems) {
    int hidden = problems.size() - PROBLEMS_IN_MESSAGE;
    return problems.stream().limit(PROBLEMS_IN_MESSAGE).map(Text::printable).collect(joining("\n"))
        + (hidden > 0 ? "\nand " + hidden + " more" : "");
  }
}
