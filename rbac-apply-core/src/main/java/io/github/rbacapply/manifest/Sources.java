package io.github.rbacapply.manifest;

import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens files, directories, streams and resources: all of this package's I/O. */
final class Sources {
  private static final Pattern MANIFEST_NAME = Pattern.compile("(?is).*\\.(ya?ml|json)");
  private static final Pattern REMOTE = Pattern.compile("(?i)(jar:)?(https?|ftp):");

  private Sources() {}

  static Contents read(Path path, Purpose purpose) {
    if (Files.isDirectory(path)) {
      return readDirectory(path, purpose);
    }
    try (InputStream in = Files.newInputStream(path)) {
      return read(in, path.toString(), purpose);
    } catch (IOException e) {
      throw unreadable(path.toString(), e);
    }
  }

  static Contents read(InputStream in, String source, Purpose purpose) {
    try {
      return TextReader.read(Decoding.decode(in), source, purpose);
    } catch (LineProblem fault) {
      var contents = new Contents();
      contents.refuse(source + ":" + fault.line + ": " + fault.problem);
      return contents;
    } catch (IOException e) {
      throw unreadable(source, e);
    }
  }

  static Contents read(@Nullable URL resource) {
    if (resource == null) {
      throw new InvalidInputException(
          "The manifest's URL is null, so the resource is not on the class path. Check its name.");
    }
    if (REMOTE.matcher(resource.toString()).lookingAt()) {
      throw new InvalidInputException(
          "Manifests are not fetched from "
              + resource.getProtocol()
              + " URLs. Download the file and pass its path or stream.");
    }
    try {
      if (resource.getProtocol().equals("file")) {
        return read(Path.of(resource.toURI()), Purpose.DESIRED);
      }
      URLConnection connection = resource.openConnection();
      connection.setUseCaches(false); // A cached connection keeps its jar open.
      try (InputStream in = connection.getInputStream()) {
        Contents contents = read(in, resource.toString(), Purpose.DESIRED);
        if (contents.objects.isEmpty()
            && contents.passedOver.isEmpty()
            && contents.problems.isEmpty()) {
          // A directory in a jar reads as an empty file.
          contents.refuse(
              resource + ": holds no object. Name a file; a directory in a jar cannot be read.");
        }
        return contents;
      }
    } catch (IOException | URISyntaxException e) {
      throw unreadable(resource.toString(), e);
    }
  }

  private static Contents readDirectory(Path directory, Purpose purpose) {
    List<Path> entries;
    try (Stream<Path> listing = Files.list(directory)) {
      // A mounted ConfigMap keeps second copies of its files under hidden names.
      entries =
          listing
              .filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
              .sorted()
              .toList();
    } catch (IOException | UncheckedIOException e) {
      throw unreadable(directory.toString(), e);
    }
    var contents = new Contents();
    int files = 0;
    for (Path entry : entries) {
      if (Files.isDirectory(entry)) {
        contents.warn(entry + ": a subdirectory is not read. Name it too if it holds manifests.");
      } else if (MANIFEST_NAME.matcher(entry.toString()).matches()) {
        contents.addAll(read(entry, purpose));
        files++;
      } else {
        contents.warn(entry + ": not read, as its name does not end in .yaml, .yml or .json.");
      }
    }
    if (files == 0) {
      contents.refuse(
          directory
              + ": holds no .yaml, .yml or .json file. Name the directory that does; subdirectories are not read.");
    }
    return contents;
  }

  private static InvalidInputException unreadable(String source, Exception e) {
    String cause = "cannot be read: " + e.getMessage();
    if (e instanceof NoSuchFileException) {
      cause = "no such file or directory. Check the path.";
    } else if (e instanceof AccessDeniedException) {
      cause = "permission denied. Make it readable.";
    }
    var refusal = new InvalidInputException(Text.printable(source + ": " + cause));
    refusal.initCause(e);
    return refusal;
  }
}
