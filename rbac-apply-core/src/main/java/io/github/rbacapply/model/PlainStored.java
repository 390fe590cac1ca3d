package io.github.rbacapply.model;

import java.util.List;

/** An object on which no server has set anything. */
record PlainStored(
    ObjectKey key,
    RbacObject object,
    String uid,
    String resourceVersion,
    List<String> finalizers,
    boolean isTerminating)
    implements Stored {}
