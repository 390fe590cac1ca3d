package io.github.rbacapply.internal.testkit.http;

import com.google.gson.ExclusionStrategy;
import com.google.gson.FieldAttributes;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.JSON;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.regex.Pattern;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * An official client that starts quickly. The first use of the client's {@link JSON} class loads
 * every model of Kubernetes, some 1,500 classes, which takes longer than a whole unit test. This
 * client converts the few models of RBAC by itself, to the same result, and uses that class only
 * for the rest.
 */
public class LeanClient extends ApiClient {
  private static final Pattern OWN_MODELS =
      Pattern.compile(
          "io\\.kubernetes\\.client\\.openapi\\.models\\.V1"
              + "(((Cluster)?Role(Binding)?|ServiceAccount|Namespace)(List)?|(Self)?Subject(Access)?Review|DeleteOptions|Status)");

  /** Creates a client that sends its requests with {@code http}. */
  public LeanClient(OkHttpClient http) {
    super(http);
  }

  @Override
  protected final void init() {
    verifyingSsl = true;
    authentications = new HashMap<>();
    setUserAgent("Kubernetes Java Client");
  }

  @Override
  public final JSON getJSON() {
    return json == null ? new JSON() : json;
  }

  @Override
  public RequestBody serialize(Object body, String contentType) throws ApiException {
    return body != null
            && isJsonMime(contentType)
            && OWN_MODELS.matcher(body.getClass().getName()).matches()
        ? RequestBody.create(Codec.GSON.toJson(body), MediaType.parse(contentType))
        : super.serialize(body, contentType);
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is the official client's.
  public <T> T deserialize(Response response, Type type) throws ApiException {
    if (response != null && type != null && OWN_MODELS.matcher(type.getTypeName()).matches()) {
      try {
        JsonObject body = JsonTree.parseOrEmpty(response.peekBody(Long.MAX_VALUE).string());
        // A delete may answer with the object where a Status is expected, a case of its own.
        if (type.getTypeName().endsWith(".V1" + JsonTree.string(body, "kind"))) {
          response.close();
          return Codec.GSON.fromJson(body, type);
        }
      } catch (IOException e) {
        throw new ApiException(e);
      }
    }
    return super.deserialize(response, type);
  }

  private static final class WithoutManagedFields implements ExclusionStrategy {
    @Override
    public boolean shouldSkipField(FieldAttributes field) {
      return field.getName().equals("managedFields");
    }

    @Override
    public boolean shouldSkipClass(Class<?> type) {
      return false;
    }
  }

  private static final class Codec extends TypeAdapter<OffsetDateTime> {
    static final Gson GSON =
        new GsonBuilder()
            .setExclusionStrategies(new WithoutManagedFields())
            .registerTypeAdapter(OffsetDateTime.class, new Codec().nullSafe())
            .create();

    @Override
    public void write(JsonWriter out, OffsetDateTime time) throws IOException {
      out.value(time.toInstant().toString());
    }

    @Override
    public OffsetDateTime read(JsonReader in) throws IOException {
      return OffsetDateTime.parse(in.nextString());
    }
  }
}
