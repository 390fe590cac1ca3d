package io.github.rbacapply.apply;

import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.internal.Goal;
import io.github.rbacapply.merge.internal.Site;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads everything about one object by name, which needs no right to list. */
final class SiteReader {
  private final ApiServer server;
  private final Goal goal;

  SiteReader(ApiServer server, Goal goal) {
    this.server = server;
    this.goal = goal;
  }

  Site read(ObjectKey key) {
    // The target first: if it is absent because of a replace, the bridge is then sure to be seen.
    Site site = Site.of(key, server.get(key));
    for (ObjectKey temporary :
        key.kind().isBinding() ? Temporary.keys(key) : List.<ObjectKey>of()) {
      site = site.with(temporary, getIfAllowed(temporary));
    }
    return withRoleChecked(site);
  }

  /** Finds out whether a replace would grant a role that does not exist, as an admin's typo can. */
  Site withRoleChecked(Site site) {
    Optional<ObjectKey> role = site.newRole(goal).filter(key -> goal.desired().find(key).isEmpty());
    try {
      return role.isPresent() && server.get(role.get()) == null
          ? site.with(Site.RoleCheck.ABSENT)
          : site;
    } catch (RequestFailed failed) {
      if (failed.is(Reason.FORBIDDEN) || failed.is(Reason.OUT_OF_SCOPE)) {
        return site.with(Site.RoleCheck.UNREADABLE);
      }
      throw failed;
    }
  }

  /**
   * A caller whose rights are limited by name may be unable to read these. It then cannot create
   * them either.
   */
  private @Nullable Stored getIfAllowed(ObjectKey temporary) {
    try {
      return server.get(temporary);
    } catch (RequestFailed failed) {
      if (failed.status() == 403) {
        return null;
      }
      throw failed;
    }
  }
}
