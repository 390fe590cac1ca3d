/**
 * AssertJ assertions about access, requests and plans. Start at {@link
 * io.github.rbacapply.testkit.assertions.RbacAssertions}.
 */
@NullMarked
package io.github.rbacapply.testkit.assertions;

import org.jspecify.annotations.NullMarked;
