package io.quarkus.test.junit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for Quarkus's annotation, which the testkit knows only by name. */
@Retention(RetentionPolicy.RUNTIME)
public @interface QuarkusTest {}
