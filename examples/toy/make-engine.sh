#!/bin/sh
# Makes a git repository that stands in for an inference engine. Its one file says how long a token
# takes. Ten commits, tagged night-1 to night-10, change nothing; of the eight that follow, one
# makes tokens 25% slower.
set -eu
engine=${1:?usage: make-engine.sh NEW_FOLDER}
mkdir "$engine"
cd "$engine"
# The same ids everywhere: no settings of the user's, and a fixed author and date.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=example GIT_AUTHOR_EMAIL=example@example.com
export GIT_COMMITTER_NAME=example GIT_COMMITTER_EMAIL=example@example.com
git init -q
git symbolic-ref HEAD refs/heads/main

n=0
commit() {
  n=$((n + 1))
  git add ms-per-token
  date="$((1735689600 + n * 3600)) +0000"
  GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git commit -q --allow-empty -m "$1"
}

echo 10 >ms-per-token
for night in 1 2 3 4 5 6 7 8 9 10; do
  commit "Work of day $night"
  git tag "night-$night"
done
commit "Log the queue's length"
commit "Update the tokenizer"
commit "Rename the scheduler's flags"
commit "Add a health route"
echo 12.5 >ms-per-token
commit "Sample on the CPU"
commit "Mend a typo"
commit "Cache the chat template"
commit "Raise the default timeout"
