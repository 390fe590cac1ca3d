package io.github.rbacapply.testkit;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.github.rbacapply.internal.testkit.install.Document;
import io.github.rbacapply.internal.testkit.install.ManifestFile;
import io.github.rbacapply.internal.testkit.rights.OwnRights;
import io.github.rbacapply.internal.testkit.rights.Recording;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * An operator's manifests, and the rights that it has used under them. Keep it in a static field,
 * so that it covers a whole test class. Thread-safe.
 *
 * <pre>{@code
 * static final ShippedOperator shipped = ShippedOperator.from("deploy/install.yaml");
 *
 * void reconciles(TestCluster cluster) {
 *   new MyOperator(shipped.installIn(cluster).fabric8()).start();
 *   // ...
 * }
 *
 * void afterTheOtherTests() {
 *   assertThatRights(shipped).areSufficient().areAllUsed();
 * }
 * }</pre>
 *
 * <p>Only CRDs, roles, bindings and accounts are installed. The test runs the operator, so its
 * Deployment, Services and webhooks are left out.
 */
public final class ShippedOperator {
  private final List<Document> definitions;
  private final Bundle bundle;
  private final Optional<String> accountName;
  private final List<Installation> installations = new CopyOnWriteArrayList<>();

  private ShippedOperator(List<Document> definitions, Bundle bundle, Optional<String> accountName) {
    this.definitions = definitions;
    this.bundle = bundle;
    this.accountName = accountName;
  }

  /**
   * Reads manifests from files, folders or resources, as {@link TestCluster#install} finds them.
   * They may be the {@code manifests} folder of an OLM bundle.
   *
   * @throws InvalidInputException if one is missing or refused
   */
  public static ShippedOperator from(String source, String... more) {
    var definitions = new ArrayList<Document>();
    var manifests = new ArrayList<Manifests>();
    for (ManifestFile file : ManifestFile.read(Lists.asList(source, more))) {
      manifests.add(
          Manifests.read(new ByteArrayInputStream(file.text().getBytes(UTF_8)), file.name()));
      file.documents().stream().filter(Document::isDefinition).forEach(definitions::add);
    }
    Bundle bundle = manifests.stream().reduce(Manifests::plus).orElseThrow().bundle();
    return new ShippedOperator(definitions, bundle, Optional.empty());
  }

  /**
   * Returns these manifests for the operator that runs as this account, with nothing recorded yet.
   * It is needed only if they have several accounts.
   */
  public ShippedOperator runningAs(String account) {
    return new ShippedOperator(definitions, bundle, Optional.of(account));
  }

  /**
   * Installs the manifests for one test, and waits until the rights hold.
   *
   * <p>The account's namespace becomes the test's {@linkplain TestCluster#namespace own}, and each
   * other namespace a fresh one. CRDs, ClusterRoles and what lies in {@code kube-system} keep their
   * names and stay. Bindings outside the test's namespaces get a suffix, and go when the test ends.
   *
   * <p>The test fails at its end if RBAC denied the operator anything, whether or not the operator
   * noticed.
   *
   * @param watchedNamespaces where the Roles and RoleBindings that name no namespace go; by default
   *     the test's own
   * @throws InvalidInputException if it is not clear which account is the operator's
   */
  public Installation installIn(TestCluster cluster, String... watchedNamespaces) {
    Account account = account();
    cluster.install(definitions);
    var installation = Installation.start(cluster, bundle, account, List.of(watchedNamespaces));
    installations.add(installation);
    return installation;
  }

  /** Returns the roles, bindings and accounts as they are shipped. */
  public Bundle bundle() {
    return bundle;
  }

  /** Returns what the operator has needed so far, in every test that installed it. */
  public UsedRights usedRights() {
    return new UsedRights(account().asSubject(), recordings(), false);
  }

  /**
   * Returns these manifests with the {@linkplain UsedRights#toBundle least rights} that the
   * operator has needed so far in place of its own, and with nothing recorded yet. Accounts,
   * others' bindings and the roles that it hands out stay.
   *
   * @param values text from the tests' custom resources, such as the name of a Secret in a spec. A
   *     name that holds one is not taken to be fixed.
   * @throws IllegalStateException if no request has been recorded
   */
  public ShippedOperator withLeastRights(String... values) {
    UsedRights used = usedRights();
    checkState(!used.isEmpty(), "No request was recorded. Run the operator first.");
    Set<String> handedOut =
        recordings().stream().flatMap(Recording::boundRoles).map(ObjectKey::name).collect(toSet());
    Bundle least =
        OwnRights.replace(
            bundle, account(), handedOut, name -> used.toBundle(name, List.of(values)));
    return new ShippedOperator(definitions, least, accountName);
  }

  private List<Recording> recordings() {
    return installations.stream().map(each -> each.recording().countingQuestions()).toList();
  }

  private Account account() {
    List<Account> all = bundle.objects(Account.class);
    List<Account> chosen =
        all.stream()
            .filter(account -> accountName.map(account.key().name()::equals).orElse(true))
            .toList();
    if (chosen.size() != 1) {
      throw new InvalidInputException(
          "The operator needs one ServiceAccount%s, but the manifests have %s. %s"
              .formatted(
                  accountName.map(name -> " named " + name).orElse(""),
                  all.isEmpty() ? "none" : all.stream().map(Account::key).toList(),
                  all.isEmpty() ? "Add the file that has it." : "Choose one with runningAs."));
    }
    return chosen.get(0);
  }
}
