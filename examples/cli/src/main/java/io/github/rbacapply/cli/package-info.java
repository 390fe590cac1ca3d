/** An example command line: each command is a few calls to the library's public API. */
@NullMarked
package io.github.rbacapply.cli;

import org.jspecify.annotations.NullMarked;
