#!/usr/bin/env bash
# Makes the samples beside this script with a release's own program: make.sh PATH/TO/host
set -euo pipefail
host=$(realpath "$1")
samples=$(realpath "$(dirname "$0")")
cd "$(mktemp -d)"
cp -r "$samples/plugins" .
mkdir -p one "$samples"/{printed,stored}
cp plugins/ann* one
cp plugins/matchbox.toml .
while read -r name command; do
  # A check that fails has status 1.
  "$host" $command --json >"$samples/printed/$name.json" || [[ $command == check* ]]
done <"$samples/commands.txt"
cp --parents results/{results.sqlite,standings.csv} merged/standings.csv {grades,by-role,wolves}/grades.csv ./*.record "$samples/stored"

# A store in which nobody could load, because of a noexec mount. This part needs root.
mkdir pair mounted
cp plugins/{ann,bob}{Offense,Defense}.rs pair
unshare --mount sh -ec 'mount -t tmpfs -o noexec none mounted
  "$0" compete --dir pair --seed 1 --steps 5 --no-site --out mounted
  cp mounted/results.sqlite "$1/noexec.sqlite"' "$host" "$samples"
