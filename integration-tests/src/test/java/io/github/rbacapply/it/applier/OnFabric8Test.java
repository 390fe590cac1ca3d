package io.github.rbacapply.it.applier;

import org.junit.platform.suite.api.AfterSuite;
import org.junit.platform.suite.api.BeforeSuite;
import org.junit.platform.suite.api.IncludeTags;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/** Runs what is marked {@link DependsOnTransport} again, on the fabric8 client. */
@Suite
@SelectPackages("io.github.rbacapply.it.applier")
@IncludeTags("transport")
class OnFabric8Test {
  private static boolean before;

  private OnFabric8Test() {}

  @BeforeSuite
  static void switchToFabric8() {
    before = Transport.isFabric8();
    Transport.useFabric8(true);
  }

  @AfterSuite
  static void switchBack() {
    Transport.useFabric8(before);
  }
}
