package io.github.rbacapply.manifest;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a misspelt word was meant to be. */
final class Spelling {
  private static final int MOST_EDITS = 2;

  private Spelling() {}

  /** Returns the candidate that is at most two edits from {@code word}, letter case aside. */
  static Optional<String> nearest(String word, Collection<String> candidates) {
    return candidates.stream()
        .filter(candidate -> Math.abs(candidate.length() - word.length()) <= MOST_EDITS)
        .filter(candidate -> edits(word, candidate) <= MOST_EDITS)
        .min(Comparator.comparingInt(candidate -> edits(word, candidate)));
  }

  /** Returns the sentence that tells how to correct {@code word}. */
  static String fix(String word, Collection<String> candidates) {
    return nearest(word, candidates)
        .map(meant -> "Did you mean " + meant + "?")
        .orElseGet(() -> "Use one of " + String.join(", ", candidates) + ".");
  }

  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replace = diagonal + (from.regionMatches(true, i, to, j, 1) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
