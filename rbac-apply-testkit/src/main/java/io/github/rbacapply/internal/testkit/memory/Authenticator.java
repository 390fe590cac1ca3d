package io.github.rbacapply.internal.testkit.memory;

import com.google.common.primitives.Longs;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** Finds out who is calling, from a bearer token and impersonation headers. */
final class Authenticator {
  static final String ADMIN_TOKEN = "in-memory-admin";

  private static final String AUDIENCE = "https://kubernetes.default.svc";
  private static final long FEWEST_SECONDS = 600;
  private static final long MOST_SECONDS = 1L << 32;

  private final Store store;
  private final RbacAuthorizer authorizer;
  private final Map<String, JsonObject> accountsByToken = new HashMap<>();

  Authenticator(Store store, RbacAuthorizer authorizer) {
    this.store = store;
    this.authorizer = authorizer;
  }

  JsonObject issueToken(RequestInfo request) {
    JsonObject account = store.get(ResourceType.ACCOUNT, request.namespace(), request.name());
    checkTokenSpec(JsonTree.object(Decoder.parse(request.body()), "spec"));
    String token = Writes.newUid();
    accountsByToken.put(token, account);
    return JsonTree.of(
        "kind",
        "TokenRequest",
        "apiVersion",
        "authentication.k8s.io/v1",
        "metadata",
        JsonTree.of("name", request.name(), "namespace", request.namespace()),
        "spec",
        JsonTree.of("audiences", List.of(AUDIENCE)),
        "status",
        JsonTree.of("token", token, "expirationTimestamp", "9999-12-31T00:00:00Z"));
  }

  private static void checkTokenSpec(JsonObject spec) {
    if (!JsonTree.strings(spec, "audiences").stream().allMatch(AUDIENCE::equals)) {
      throw ApiError.notModelled("tokens for other audiences");
    } else if (!JsonTree.at(spec, "boundObjectRef").isJsonNull()) {
      throw ApiError.notModelled("tokens that are bound to an object");
    } else if (JsonTree.at(spec, "expirationSeconds").isJsonNull()) {
      return;
    }
    Long seconds = Longs.tryParse(spec.get("expirationSeconds").toString());
    if (seconds == null) {
      throw ApiError.badRequest("spec.expirationSeconds must be a whole number");
    } else if (seconds < FEWEST_SECONDS || seconds > MOST_SECONDS) {
      String problem =
          seconds < FEWEST_SECONDS ? "less than 10 minutes" : "larger than 2^32 seconds";
      throw ApiError.invalid(
          Reviews.AUTHENTICATION,
          "TokenRequest",
          "",
          List.of(
              ApiError.cause(
                  "FieldValueInvalid",
                  "spec.expirationSeconds",
                  "Invalid value: " + seconds + ": may not specify a duration " + problem)));
    }
  }

  AuthenticatedUser identify(Request request) {
    AuthenticatedUser caller = holderOf(request.header("Authorization"));
    String user = request.header("Impersonate-User");
    if (user == null || user.isEmpty()) {
      return caller;
    }
    var groups = new ArrayList<>(request.headers("Impersonate-Group"));
    String[] parts = user.split(":", -1);
    boolean account = parts.length == 4 && user.startsWith("system:serviceaccount:");
    authorizer.require(
        caller,
        account
            ? Access.toObject("impersonate", ResourceType.ACCOUNT, parts[2], parts[3])
            : new Access("impersonate", "", "users", "", "", user, ""));
    groups.forEach(
        group ->
            authorizer.require(caller, new Access("impersonate", "", "groups", "", "", group, "")));
    if (account && groups.isEmpty()) {
      return account(parts[2], parts[3]);
    }
    if (!groups.contains(AuthenticatedUser.AUTHENTICATED)
        && !groups.contains("system:unauthenticated")) {
      groups.add(AuthenticatedUser.AUTHENTICATED);
    }
    return new AuthenticatedUser(user, groups);
  }

  private AuthenticatedUser holderOf(@Nullable String authorization) {
    if (authorization == null) {
      return new AuthenticatedUser("system:anonymous", List.of("system:unauthenticated"));
    }
    String token = authorization.substring(authorization.indexOf(' ') + 1);
    if (token.equals(ADMIN_TOKEN)) {
      return new AuthenticatedUser(
          "system:admin", List.of(AuthenticatedUser.MASTERS, AuthenticatedUser.AUTHENTICATED));
    }
    JsonObject issuedFor = accountsByToken.get(token);
    if (issuedFor != null) {
      JsonObject current =
          store.find(ResourceType.ACCOUNT, Meta.namespace(issuedFor), Meta.name(issuedFor));
      if (current != null && Meta.uid(current).equals(Meta.uid(issuedFor))) {
        return account(Meta.namespace(current), Meta.name(current));
      }
    }
    throw new ApiError(401, "Unauthorized", "Unauthorized");
  }

  private static AuthenticatedUser account(String namespace, String name) {
    return new AuthenticatedUser(
        AuthenticatedUser.accountName(namespace, name),
        List.of(
            "system:serviceaccounts",
            "system:serviceaccounts:" + namespace,
            AuthenticatedUser.AUTHENTICATED));
  }
}
