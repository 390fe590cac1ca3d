package io.github.rbacapply.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.github.rbacapply.Internal;

/** The hash behind every generated name and label. Clusters store it, so it cannot change. */
@Internal
public final class Digest {
  private static final BaseEncoding BASE32 = BaseEncoding.base32().lowerCase().omitPadding();

  private Digest() {}

  /**
   * Returns 24 characters: the first 15 bytes, in lower-case base 32, of the SHA-256 of the parts,
   * each written as its length in bytes, a colon and its UTF-8.
   */
  public static String of(String... parts) {
    var text = new StringBuilder();
    for (String part : parts) {
      text.append(part.getBytes(UTF_8).length).append(':').append(part);
    }
    return BASE32.encode(Hashing.sha256().hashString(text, UTF_8).asBytes(), 0, 15);
  }
}
