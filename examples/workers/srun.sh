#!/bin/sh
# Runs a worker's script on a Slurm node, and labels the results with that node.
#   benchstream worker --cluster east --git ~/engine -- ~/bin/srun.sh ~/bin/measure.sh
exec srun --nodes=1 --ntasks=1 --gpus-per-node=8 --time=1:00:00 \
  ${BENCHSTREAM_AVOID_NODES:+"--exclude=$BENCHSTREAM_AVOID_NODES"} \
  sh -c 'echo "labels: {node: $SLURMD_NODENAME}" >"$BENCHSTREAM_RESULTS/benchstream.yaml" && exec "$@"' sh "$@"
