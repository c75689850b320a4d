/** Answers of the API that commands read back. */
package dev.benchstream.api.internal;
