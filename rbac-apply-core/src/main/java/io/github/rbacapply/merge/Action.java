package io.github.rbacapply.merge;

/** What must happen to one object. Later releases may add constants. */
public enum Action {
  /** It is as desired. */
  NONE,
  /** It is absent and must be created. */
  CREATE,
  /** It must be changed in place. */
  UPDATE,
  /** It is a binding that must grant another role, so it must be deleted and created. */
  REPLACE,
  /** It is ours and no longer desired. */
  DELETE,
  /** It is no longer desired but not ours alone: it loses what we added, and stays. */
  RELEASE,
  /** It is no longer desired but is left whole; a note says why. */
  RETAIN,
  /** It cannot safely be made as desired; the refusal says why. */
  REFUSE
}
