package io.github.rbacapply.model;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** An object on which no server has set anything. */
record PlainStored(RbacObject object) implements Stored {
  PlainStored {
    requireNonNull(object, "object");
  }

  @Override
  public ObjectKey key() {
    return object.key();
  }

  @Override
  public String uid() {
    return "";
  }

  @Override
  public String resourceVersion() {
    return "";
  }

  @Override
  public List<String> finalizers() {
    return List.of();
  }

  @Override
  public boolean isTerminating() {
    return false;
  }
}
