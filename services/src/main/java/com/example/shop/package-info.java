/** A Spring Boot service with JPA and Micrometer, in a package such as a user's would have. */
package com.example.shop;
