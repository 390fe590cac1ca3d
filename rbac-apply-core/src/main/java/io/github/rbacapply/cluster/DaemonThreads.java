package io.github.rbacapply.cluster;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.github.rbacapply.Internal;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Thread pools that need no closing. */
@Internal
public final class DaemonThreads {
  private DaemonThreads() {}

  /** Returns a pool that grows on demand, and whose threads end after two idle seconds. */
  public static ExecutorService pool(String nameFormat) {
    ThreadFactory threads =
        new ThreadFactoryBuilder().setDaemon(true).setNameFormat(nameFormat).build();
    return new ThreadPoolExecutor(
        0, Integer.MAX_VALUE, 2, TimeUnit.SECONDS, new SynchronousQueue<>(), threads);
  }
}
