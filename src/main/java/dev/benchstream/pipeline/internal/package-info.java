/** How the pipeline's stages are doing, for the routes that report it. Not a public API. */
package dev.benchstream.pipeline.internal;
