/**
 * A Spring Boot service with JPA and Micrometer, in a package such as a user's would have.
 *
 * <p>For tests and benchmarks: not meant for users.
 */
package com.example.shop;
