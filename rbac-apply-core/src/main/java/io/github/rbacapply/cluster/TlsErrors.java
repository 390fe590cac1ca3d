package io.github.rbacapply.cluster;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import io.github.rbacapply.Internal;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Names the cause and the fix when TLS fails, without quoting the client, which may quote a token.
 */
@Internal
public final class TlsErrors {
  /** The JDK has no class for this, only words. OkHttp checks the name itself, and has one. */
  private static final Pattern OTHER_NAME =
      Pattern.compile("^No (subject alternative|name matching)");

  private TlsErrors() {}

  /** Explains any failed handshake. */
  public static Optional<String> explain(Throwable thrown) {
    return explainCertificate(thrown)
        .or(
            () ->
                has(Throwables.getCausalChain(thrown), SSLHandshakeException.class)
                    ? Optional.of(
                        "the TLS handshake failed. Check the client's certificates, then try again.")
                    : Optional.empty());
  }

  /** Explains why the client refused the server's certificate, if it did. */
  static Optional<String> explainCertificate(Throwable thrown) {
    List<Throwable> causes = Throwables.getCausalChain(thrown);
    String fault;
    if (has(causes, CertificateExpiredException.class)
        || has(causes, CertificateNotYetValidException.class)) {
      fault = "has expired or is not yet valid. Check the clocks, or renew it.";
    } else if (has(causes, CertPathBuilderException.class)
        || has(causes, CertPathValidatorException.class)) {
      fault =
          "is not signed by an authority that the client trusts. Check the client's certificate authority.";
    } else if (has(causes, SSLPeerUnverifiedException.class)
        || Iterables.any(causes, TlsErrors::isOtherName)) {
      fault =
          "is not for the name that the client asked for. Check the server's address and any tls-server-name.";
    } else if (has(causes, CertificateException.class)) {
      fault = "was refused. Check the client's certificate authority.";
    } else {
      return Optional.empty();
    }
    return Optional.of("the TLS handshake failed, since the server's certificate " + fault);
  }

  private static boolean isOtherName(Throwable cause) {
    return cause instanceof CertificateException
        && OTHER_NAME.matcher(String.valueOf(cause.getMessage())).find();
  }

  private static boolean has(List<Throwable> causes, Class<?> type) {
    return Iterables.any(causes, type::isInstance);
  }
}
