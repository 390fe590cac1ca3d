package io.github.rbacapply.apply;

import com.google.common.collect.MapMaker;
import io.github.rbacapply.model.ObjectKey;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Lets the calls of one applier work on an object one after the other. */
final class ObjectLocks {
  /** The lock on one object, which is held until it is closed. */
  record Lock(ReentrantLock lock, boolean hadToWait) implements AutoCloseable {
    @Override
    public void close() {
      if (lock.isHeldByCurrentThread()) {
        lock.unlock();
      }
    }
  }

  private final Map<ObjectKey, ReentrantLock> locks = new MapMaker().weakValues().makeMap();
  private final Duration patience;

  ObjectLocks(Duration patience) {
    this.patience = patience;
  }

  /** Waits for the lock. One that does not come is done without: the server checks every write. */
  Lock acquire(ObjectKey key) {
    ReentrantLock lock = locks.computeIfAbsent(key, unused -> new ReentrantLock(/* fair= */ true));
    try {
      if (lock.tryLock(0, TimeUnit.MILLISECONDS)) {
        return new Lock(lock, false);
      }
      var unused = lock.tryLock(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt(); // The next request reports it.
    }
    return new Lock(lock, true);
  }
}
