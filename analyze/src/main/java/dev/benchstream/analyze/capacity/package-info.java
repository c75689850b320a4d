/**
 * A sweep as curves of speed for each user against throughput for each GPU, and the highest load
 * that was served within the SLOs. Nothing is interpolated.
 */
package dev.benchstream.analyze.capacity;
