package io.github.rbacapply.internal.testkit.server;

import io.github.rbacapply.access.Identity;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.interfaces.ECPrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.concurrent.ThreadLocalRandom;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Issues the certificates of one local server and its clients. */
final class CertificateAuthority {
  private static final X500Name NAME = new X500Name("CN=rbac-apply-testkit");

  private final KeyPair keys = newKeys("EC", 256);
  private final String certificate;

  CertificateAuthority() throws IOException {
    certificate =
        sign(
            draft(NAME, keys.getPublic())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(true)));
  }

  static KeyPair newKeys(String algorithm, int bits) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      generator.initialize(bits);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM cannot make " + algorithm + " keys", e);
    }
  }

  static String pem(String type, byte[] der) {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + type + "-----\n" + text + "\n-----END " + type + "-----\n";
  }

  /** Returns an EC key as k3s writes it, which not every client reads. */
  static String sec1Pem(KeyPair keys) throws IOException {
    return pem(
        "EC PRIVATE KEY",
        new org.bouncycastle.asn1.sec.ECPrivateKey(
                256,
                ((ECPrivateKey) keys.getPrivate()).getS(),
                SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded()).getPublicKeyData(),
                SECObjectIdentifiers.secp256r1)
            .getEncoded());
  }

  static String privatePem(KeyPair pair) {
    return pem("PRIVATE KEY", pair.getPrivate().getEncoded());
  }

  String certificate() {
    return certificate;
  }

  String issueForLoopback(PublicKey key) throws IOException {
    var address = new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1"));
    return sign(
        draft(new X500Name("CN=kube-apiserver"), key)
            .addExtension(Extension.subjectAlternativeName, false, address));
  }

  String issueFor(Identity identity, PublicKey key) throws IOException {
    var subject = new X500NameBuilder();
    for (String group : identity.groups()) {
      if (!group.equals("system:authenticated")) {
        subject.addRDN(BCStyle.O, new DERUTF8String(group));
      }
    }
    return sign(draft(subject.addRDN(BCStyle.CN, new DERUTF8String(identity.user())).build(), key));
  }

  private static X509v3CertificateBuilder draft(X500Name subject, PublicKey key) {
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
        NAME,
        BigInteger.valueOf(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE)),
        Date.from(now.minus(Duration.ofHours(1))),
        Date.from(now.plus(Duration.ofDays(30))),
        subject,
        key);
  }

  private String sign(X509v3CertificateBuilder draft) throws IOException {
    try {
      return pem(
          "CERTIFICATE",
          draft
              .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
              .getEncoded());
    } catch (OperatorCreationException e) {
      throw new IOException("Cannot sign a certificate", e);
    }
  }
}
