package io.github.rbacapply.it.applier;

import static com.google.common.base.Preconditions.checkArgument;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.google.common.base.Splitter;
import com.google.gson.JsonParser;
import io.github.rbacapply.testkit.RecordedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The requests of some calls, as text that is the same in every run. */
final class Transcript {
  private static final int LONGEST_GROUP = 4;

  private final Map<String, String> calls = new LinkedHashMap<>();

  /** Adds one call. Lines that repeat are written once, under their count. */
  void add(String title, List<RecordedRequest> requests, String namespace, String result) {
    List<String> lines =
        withGetsByKind(requests).stream().map(request -> line(request, namespace)).toList();
    var text = new StringBuilder("# " + title + "\n");
    for (int at = 0; at < lines.size(); ) {
      int size = 1;
      while (size <= LONGEST_GROUP && repeats(lines, at, size) == 1) {
        size++;
      }
      if (size > LONGEST_GROUP) {
        text.append(lines.get(at++)).append('\n');
      } else {
        int count = repeats(lines, at, size);
        text.append(count).append(" times:\n");
        lines.subList(at, at + size).forEach(line -> text.append("  ").append(line).append('\n'));
        at += count * size;
      }
    }
    checkArgument(calls.put(title, text + "= " + result) == null, "%s is there twice.", title);
  }

  /** Compares call by call, having rewritten the file if {@code rbacapply.record} is set. */
  void assertSameAs(Path file) throws IOException {
    if (Boolean.getBoolean("rbacapply.record")) {
      Files.writeString(file, String.join("\n\n", calls.values()) + "\n");
    }
    var recorded = new LinkedHashMap<String, String>();
    for (String call : Splitter.on("\n\n").trimResults().split(Files.readString(file))) {
      recorded.put(call.substring("# ".length(), call.indexOf('\n')), call);
    }
    String advice = "If the change is meant, run this test with -Drbacapply.record";
    assertThat(calls.keySet()).as(advice).containsExactlyElementsOf(recorded.keySet());
    assertSoftly(
        each ->
            calls.forEach(
                (title, text) -> each.assertThat(text).as(advice).isEqualTo(recorded.get(title))));
  }

  /** Groups each run of gets by kind, since the applier takes the kinds in no fixed order. */
  private static List<RecordedRequest> withGetsByKind(List<RecordedRequest> requests) {
    var sorted = new ArrayList<>(requests);
    int start = 0;
    for (int end = 0; end <= sorted.size(); end++) {
      if (end == sorted.size() || !sorted.get(end).verb().equals("get")) {
        sorted.subList(start, end).sort(Comparator.comparing(RecordedRequest::resource));
        start = end + 1;
      }
    }
    return sorted;
  }

  private static int repeats(List<String> lines, int from, int size) {
    int end = from + size;
    while (end < lines.size() && lines.get(end).equals(lines.get(end - size))) {
      end++;
    }
    return (end - from) / size;
  }

  private static String line(RecordedRequest request, String namespace) {
    String target =
        request.path().replaceFirst("\\?.*", "").replaceFirst("^/(api|apis/[^/]+)/v1/", "")
            + (request.isWrite() && request.method().equals("POST") ? " " + nameIn(request) : "")
            + (request.labelSelector().isEmpty() ? "" : " labelled " + request.labelSelector())
            + (request.fieldSelector().isEmpty() ? "" : " where " + request.fieldSelector())
            + (request.continueToken().isEmpty() ? "" : " continued")
            + (request.isDryRun() ? " dry run" : "");
    return "%-6s %s -> %s"
        .formatted(
            request.method(),
            target
                .replace("namespaces/" + namespace, "NS")
                .replace(namespace, "NS")
                .replaceAll("(?<=\\.io/|-tmp-)[a-z2-7]{24}", "HASH")
                .replaceAll("many-\\d+", "many-N"),
            request.status() == 0 ? "no reply" : request.status());
  }

  private static String nameIn(RecordedRequest create) {
    return JsonParser.parseString(create.body())
        .getAsJsonObject()
        .getAsJsonObject("metadata")
        .get("name")
        .getAsString();
  }
}
