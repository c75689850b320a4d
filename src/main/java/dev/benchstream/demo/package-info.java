/**
 * A server with three made-up weeks of nightly benchmarks, fed the way that runners feed a real
 * one.
 */
package dev.benchstream.demo;
