package dev.benchstream.analyze.node;

import java.util.Map;

/**
 * A cluster's nodes, as its jobs up to some time show them.
 *
 * @param spread how much their offsets differ
 * @param noise how much jobs on one node differ
 */
public record Pool(Map<String, Node> nodes, double spread, double noise) {}
