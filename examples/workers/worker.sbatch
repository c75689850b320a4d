#!/bin/bash
# Holds a node only while the server has jobs for it. At the end of a nightly job:
#   sbatch --exclude="$SLURM_JOB_NODELIST" worker.sbatch --cluster east --git ~/engine -- ~/bin/measure.sh
#SBATCH --job-name=benchstream-worker
#SBATCH --nodes=1
#SBATCH --gpus-per-node=8
#SBATCH --time=6:00:00
#SBATCH --dependency=singleton

# With exec, Slurm's signal at the time limit reaches the worker, which gives its job back.
exec benchstream worker --once "$@"
