package io.github.rbacapply.watch;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.Internal;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.LiveObject;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Snapshot;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.plan.StepResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The appliers' writes that the informers have not shown yet. Until they have, the cache is not
 * believed about those objects.
 */
@Internal
public final class OwnWrites {
  private static final long UNKNOWN = Long.MAX_VALUE;
  private static final String NONE_DELETED = "-";

  /**
   * One write.
   *
   * @param target the object that it was for, which is not {@code key} for a temporary binding
   * @param version the resourceVersion that the informer has to reach
   * @param deletedUid the UID of the object that has to go
   * @param failed whether only a read can tell if it took effect
   */
  public record Write(
      @Nullable Owner owner,
      ObjectKey target,
      ObjectKey key,
      long version,
      String deletedUid,
      boolean failed) {
    // Written out for speed, as in ObjectKey.
    @Override
    public int hashCode() {
      return key.hashCode();
    }
  }

  private final CachedObjects objects;
  private final WriteIndex unseen = new WriteIndex();

  private final Map<ObjectKey, RbacObject> expected = new ConcurrentHashMap<>();

  /** Tidying only after the set has doubled keeps a burst of writes linear. */
  private volatile int sizeAfterTidying;

  OwnWrites(CachedObjects objects) {
    this.objects = objects;
  }

  /** Notes a create that is about to be sent. Its event may come before its answer does. */
  public void expect(RbacObject created) {
    expected.put(created.key(), created);
  }

  /** Notes that an object has appeared, and returns whether it is just what was being created. */
  boolean noteAppeared(RbacObject appeared) {
    boolean wasExpected = appeared.equals(expected.remove(appeared.key()));
    if (!isEmpty()) {
      unseen.to(appeared.key()).forEach(this::forgetIfSeen);
    }
    return wasExpected;
  }

  /** Notes a write with its result. One that failed may have been carried out all the same. */
  public void add(@Nullable Owner owner, ObjectKey target, Step.Write write, StepResult result) {
    if (!(result instanceof StepResult.Written)) {
      expected.remove(write.key());
    }
    if (result instanceof StepResult.Failed refusal && changesNothing(refusal)) {
      return;
    }
    if (unseen.size() > 2 * sizeAfterTidying) {
      unseen.all().forEach(this::forgetIfSeen);
      sizeAfterTidying = unseen.size();
    }
    boolean failed = !(result instanceof StepResult.Written);
    long version = UNKNOWN;
    String deletedUid = NONE_DELETED;
    if (result instanceof StepResult.Written written && written.stored() != null) {
      version = versionOf(written.stored());
    } else if (write instanceof Step.Delete delete) {
      version = versionOf(delete.actual());
      deletedUid = delete.actual().uid();
    }
    var made = new Write(owner, target, write.key(), version, deletedUid, failed);
    unseen.add(made);
    if (result instanceof StepResult.Written && !expected.containsKey(write.key())) {
      forgetIfSeen(made); // Its event may have come first.
    }
  }

  /** Returns the unseen writes to objects that a call may have to decide about. */
  public List<Write> concerning(ReconcileRequest request, Scope scope) {
    if (isEmpty()) {
      return List.of();
    }
    var writes = new ArrayList<>(unseen.concerning(request));
    writes.removeIf(write -> !scope.contains(write.target()) || forgetIfSeen(write));
    return writes;
  }

  /** Returns whether the informers are known to have shown every write. */
  public boolean isEmpty() {
    return unseen.size() == 0;
  }

  public List<ObjectKey> keysOf(Owner owner) {
    return unseen.by(owner).stream().filter(write -> !forgetIfSeen(write)).map(Write::key).toList();
  }

  /** Returns what an owner has created, and no informer has shown yet. */
  List<RbacObject> expectedOf(Owner owner) {
    return keysOf(owner).stream().flatMap(key -> Stream.ofNullable(expected.get(key))).toList();
  }

  Set<Owner> ownersIn(ListScope where) {
    return unseen.all().stream()
        .filter(write -> where.contains(write.key()))
        .flatMap(write -> Stream.ofNullable(write.owner()))
        .collect(toSet());
  }

  /** Forgets the successful writes to some objects, and returns whose they were. */
  Set<Owner> forgetSucceeded(Predicate<ObjectKey> keys) {
    List<Write> writes =
        unseen.all().stream().filter(write -> !write.failed() && keys.test(write.key())).toList();
    writes.forEach(unseen::remove);
    return writes.stream().flatMap(write -> Stream.ofNullable(write.owner())).collect(toSet());
  }

  /** Learns what became of the failed ones among {@code writes}, from a later read. */
  public void settle(List<Write> writes, Snapshot read) {
    for (Write write : writes) {
      LiveObject live = read.objects().get(write.target());
      if (write.failed() && live != null) {
        Optional<Stored> now = live.all().filter(each -> each.key().equals(write.key())).findAny();
        if (now.isPresent() || !write.deletedUid().equals(NONE_DELETED)) {
          long version = now.map(OwnWrites::versionOf).orElse(write.version());
          String deletedUid = now.isPresent() ? NONE_DELETED : write.deletedUid();
          unseen.add(
              new Write(write.owner(), write.target(), write.key(), version, deletedUid, false));
        }
        unseen.remove(write);
      }
    }
  }

  /** Forgets the failed creates and patches of an owner that has nothing left in {@code scope}. */
  public void forgetFailed(Owner owner, Scope scope) {
    for (Write write : unseen.by(owner)) {
      if (write.failed() && write.version() == UNKNOWN && scope.contains(write.key())) {
        unseen.remove(write);
      }
    }
  }

  /** Every API server gives rising numbers. Any other text leads to reading the server. */
  static long numberOf(String resourceVersion, long otherwise) {
    return requireNonNullElse(Longs.tryParse(resourceVersion), otherwise);
  }

  /** A conflict is different: it shows that the cache is behind. */
  private static boolean changesNothing(StepResult.Failed failed) {
    return failed.status() / 100 == 4
        && !failed.mayHaveTakenEffect()
        && failed.failure().reason() != Reason.CONTENDED;
  }

  private static long versionOf(Stored stored) {
    return numberOf(stored.resourceVersion(), UNKNOWN);
  }

  @CanIgnoreReturnValue
  private boolean forgetIfSeen(Write write) {
    boolean isSeen = objects.hasCaughtUp(write.key(), write.version(), write.deletedUid());
    if (isSeen) {
      expected.remove(write.key()); // A list may have passed over it.
      unseen.remove(write);
    }
    return isSeen;
  }
}
