package io.github.rbacapply.fabric8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.apply.Cluster.Response;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.MergePatch;
import io.github.rbacapply.model.Kind;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes fabric8's CRUD mock server, on which many operators are tested, answer as an API server.
 * That mock sends 404 with no body, carries out dry runs, and appends to lists when it merges.
 *
 * <p>Only the envelope of a list identifies it, which no object's content can forge. Until that has
 * been seen, every reply is passed on as it is, so a proxy's 404 never means "absent".
 */
final class CrudMock {
  /** Sends one request as it is. */
  interface Server {
    Response send(String method, String path, @Nullable String body)
        throws IOException, InterruptedException;
  }

  private static final String LIST_ENVELOPE = "{\"apiVersion\":\"v1\",\"kind\":\"List\"";
  private static final Pattern PATH =
      Pattern.compile(
          "(?<collection>/apis?/(?:[^/]+/)?v1(?:/namespaces/[^/]+)?/(?<resource>serviceaccounts|\\w*role\\w*s))(?<name>/[^?]+)?(\\?.*)?");

  /** The mock authorizes nothing, and so treats every caller as one of these. */
  private static final String SUPERUSER =
      "{\"status\":{\"userInfo\":{\"username\":\"mock\",\"groups\":[\"system:masters\"]}}}";

  private volatile boolean isMock;
  private volatile boolean isRuledOut;

  /** Returns whether the server has shown that it is no mock. */
  boolean isRuledOut() {
    return isRuledOut;
  }

  Response send(Server server, String method, String path, @Nullable String body)
      throws IOException, InterruptedException {
    if (!isMock) {
      Response reply = server.send(method, path, body);
      // Every call reads before it writes.
      if (!method.equals("GET") || !revealsMock(server, path, reply)) {
        return reply;
      }
      isMock = true;
    }
    Matcher parts = PATH.matcher(path);
    if (!parts.matches()) {
      return path.endsWith("/selfsubjectreviews")
          ? reply(201, SUPERUSER)
          : server.send(method, path, body);
    }
    String object = parts.group("collection") + parts.group("name");
    boolean dryRun = path.endsWith("&dryRun=All");
    JsonObject sent = Json.parseObject(body == null ? "{}" : body);
    if (method.equals("PATCH")) {
      Response found = exchange(server, "GET", object, null);
      if (found.status() != 200) {
        return found;
      }
      String patched = MergePatch.apply(Json.parseObject(found.body()), sent).toString();
      return dryRun ? reply(200, patched) : exchange(server, "PUT", object, patched);
    } else if (dryRun || sent.has("dryRun")) {
      return reply(200, method.equals("POST") ? sent.toString() : "{\"kind\":\"Status\"}");
    }
    Response reply = exchange(server, method, path, body);
    return reply.body().startsWith(LIST_ENVELOPE)
        ? reply(200, reply.body().replaceFirst("List", kindOf(parts.group("resource")) + "List"))
        : reply;
  }

  private boolean revealsMock(Server server, String path, Response reply)
      throws IOException, InterruptedException {
    Matcher parts = PATH.matcher(path);
    if (!parts.matches()) {
      return false;
    }
    Response list = reply;
    if (parts.group("name") != null) {
      // The mock gives every object a generation. A server does so only if the object's author did.
      if (reply.status() == 404 ? !reply.body().isEmpty() : !hasGeneration(reply)) {
        return false;
      }
      list = server.send("GET", parts.group("collection") + "?limit=1", null);
    }
    boolean revealed = list.status() == 200 && list.body().startsWith(LIST_ENVELOPE);
    isRuledOut = !revealed && (list.status() == 200 || list.status() == 403);
    return revealed;
  }

  private static boolean hasGeneration(Response reply) {
    try {
      return Json.object(Json.parseObject(reply.body()), "metadata").has("generation");
    } catch (JsonParseException e) {
      return false;
    }
  }

  private static Response exchange(Server server, String method, String path, @Nullable String body)
      throws IOException, InterruptedException {
    // The mock does not decode names.
    Response reply = server.send(method, path.replace("%3A", ":").replace("%40", "@"), body);
    return reply.status() == 404 && reply.body().isEmpty()
        ? reply(404, "{\"reason\":\"NotFound\"}")
        : reply;
  }

  private static Kind kindOf(String resource) {
    return Stream.of(Kind.values())
        .filter(kind -> kind.resource().equals(resource))
        .findFirst()
        .orElseThrow();
  }

  private static Response reply(int status, String body) {
    return Response.of(status, body, null);
  }
}
