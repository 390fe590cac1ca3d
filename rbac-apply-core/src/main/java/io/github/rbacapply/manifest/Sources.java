package io.github.rbacapply.manifest;

import com.google.common.collect.Ordering;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.text.Text;
import java.io.ByteArrayInputStream;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Opens files, directories, streams and resources: all of this package's I/O. */
final class Sources {
  private static final Pattern MANIFEST_NAME = Pattern.compile("(?is).*\\.(ya?ml|json)");
  private static final Pattern REMOTE = Pattern.compile("(?i)(jar:)?(https?|ftp):");

  private Sources() {}

  static Contents read(Path path, Purpose purpose) {
    return Files.isDirectory(path)
        ? readDirectory(path, purpose)
        : TextReader.read(text(path), path.toString(), purpose);
  }

  static Contents read(InputStream in, String source, Purpose purpose) {
    return TextReader.read(text(in, source), source, purpose);
  }

  static Contents read(@Nullable URL resource) {
    if (resource == null) {
      throw new InvalidInputException(
          "The manifest's URL is null, so the resource is not on the class path. Check its name.");
    }
    if (REMOTE.matcher(resource.toString()).lookingAt()) {
      String fix = " URLs. Download the file and pass its path or stream.";
      throw refusal("Manifests are not fetched from " + resource.getProtocol() + fix);
    }
    try {
      if (resource.getProtocol().equals("file")) {
        return read(Path.of(resource.toURI()), Purpose.DESIRED);
      }
      URLConnection connection = resource.openConnection();
      connection.setUseCaches(false); // A cached connection keeps its jar open.
      try (InputStream in = connection.getInputStream()) {
        String text = text(in, resource.toString());
        if (text.isBlank()) {
          throw refusal(resource + ": is empty, as a directory in a jar is. Name a manifest.");
        }
        return TextReader.read(text, resource.toString(), Purpose.DESIRED);
      }
    } catch (IOException | URISyntaxException e) {
      throw unreadable(resource.toString(), e);
    }
  }

  private static Contents readDirectory(Path directory, Purpose purpose) {
    var contents = new Contents();
    var manifests = new ArrayList<Path>();
    var kustomizations = new ArrayList<Path>();
    for (Path entry : visibleEntries(directory)) {
      String name = String.valueOf(entry.getFileName());
      if (Files.isDirectory(entry)) {
        contents.warn(entry + ": a subdirectory is not read. Name it too if it holds manifests.");
      } else if (Kustomization.FILE_NAMES.contains(name)) {
        kustomizations.add(entry);
      } else if (name.equals("Chart.yaml")) {
        throw refusal(
            directory + ": is a Helm chart. Pipe in the output of helm template instead.");
      } else if (MANIFEST_NAME.matcher(name).matches()) {
        manifests.add(entry);
      } else {
        contents.warn(entry + ": not read, as its name does not end in .yaml, .yml or .json.");
      }
    }
    for (Path file : kustomizations) {
      try {
        Kustomization.check(text(file), manifests);
      } catch (LineProblem fault) {
        throw refusal(fault.describe(file.toString(), "") + Kustomization.FIX);
      }
    }
    if (manifests.isEmpty()) {
      String fix = " Name the directory that does; subdirectories are not read.";
      throw refusal(directory + ": holds no .yaml, .yml or .json file." + fix);
    }
    manifests.forEach(file -> contents.addAll(read(file, purpose)));
    return contents;
  }

  /** A mounted ConfigMap keeps second copies of its files under hidden names. */
  private static List<Path> visibleEntries(Path directory) {
    try (var entries = Files.newDirectoryStream(directory, "[!.]*")) {
      return Ordering.natural().sortedCopy(entries);
    } catch (IOException | DirectoryIteratorException e) {
      throw unreadable(directory.toString(), e);
    }
  }

  private static String text(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return text(in, file.toString());
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  private static String text(InputStream in, String source) {
    try {
      return decode(in.readNBytes(InputLimit.BYTES.most + 1));
    } catch (LineProblem fault) {
      throw refusal(fault.describe(source, ""));
    } catch (IOException e) {
      throw unreadable(source, e);
    }
  }

  /** Decodes UTF-8, or UTF-16 with a byte order mark. */
  private static String decode(byte[] bytes) throws IOException {
    InputLimit.BYTES.check(bytes.length, 1);
    var reader = new UnicodeReader(new ByteArrayInputStream(bytes));
    var decoded = new CharArrayWriter(bytes.length);
    try {
      reader.transferTo(decoded);
    } catch (CharacterCodingException e) {
      Charset charset = Charset.forName(reader.getEncoding());
      String problem = "the text is not valid " + charset + ". Save the file as UTF-8.";
      throw LineProblem.atFirst('\uFFFD', new String(bytes, charset), problem);
    }
    return decoded.toString();
  }

  private static InvalidInputException refusal(String problem) {
    return new InvalidInputException(Text.printable(problem));
  }

  private static InvalidInputException unreadable(String source, Exception e) {
    String cause = "cannot be read: " + e.getMessage();
    if (e instanceof NoSuchFileException) {
      cause = "no such file or directory. Check the path.";
    } else if (e instanceof AccessDeniedException) {
      cause = "permission denied. Make it readable.";
    }
    InvalidInputException refusal = refusal(source + ": " + cause);
    refusal.initCause(e);
    return refusal;
  }
}
