/**
 * Real servers, each in one file with its clients, and the load generator that drives them. They
 * know nothing of Linger, and their package is such as a user's would be.
 */
package com.example.servers;
