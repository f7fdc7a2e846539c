#!/usr/bin/env bash
# Makes the courses in the folder RELEASE with that release's own program: make.sh PATH/TO/host RELEASE
# Each is kept without its libraries, its feedback and most of its site.
set -euo pipefail
host=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
samples=$here/$2
sources=$here/../released/plugins

begin() {
  cd "$(mktemp -d)"
  mkdir download plugins
  printf 'user,style/10\nann,5\nbob,10\ncat,7\ndan,9\n' >marks.csv
  printf 'username,Fire,Wolves\nann,,\nbob,,\ncat,,\ndan,,\n' >export.csv
}

# The prefix that Canvas gives a file, the student, and whose sources they hand in.
hand_in() {
  for role in Offense Defense Wolf; do cp "$sources/$3$role.rs" "download/$1_$2$role.rs"; done
}

keep() {
  rm -r download results/libraries results/*.lock grades/feedback
  find results/site -mindepth 1 ! -name edition.txt -delete
  mkdir -p "$samples"
  rm -rf "${samples:?}/$1"
  cp -r . "$samples/$1"
}

class() {
  begin
  cp "$sources/matchbox.toml" plugins
  hand_in ann_1_11 ann ann
  hand_in bob_LATE_2_12 bob bob
  hand_in cat_3_13 cat cat
  "$host" import download
}

class
"$host" compete --seed 7 --rounds 6 --density 0.3 --with house --playoff 2
"$host" grade --marks marks.csv --late-penalty 10 --gradebook export.csv --column Fire
keep named

class
"$host" compete --seed 8 --rounds 3 --game critters --anonymous
"$host" grade
keep anonymous

[[ $2 != 414d521 ]] || exit 0

class
"$host" compete --seed 9 --rounds 6 --anonymous
"$host" freeze
hand_in dan_LATE_4_14 dan ann
"$host" import download
"$host" compete
"$host" grade --gradebook export.csv --column Fire
"$host" compete --seed 9 --rounds 3 --game critters
"$host" grade --gradebook export.csv --column Wolves
keep frozen

begin
"$host" new-game stones
mv stones/stones.game.rs plugins
for name in ann bob; do
  "$host" new $name --game plugins/stones.game.rs
  { cat $name/${name}Player.rs; echo "pub const AUTHOR: &str = \"$name\";"; } >plugins/${name}Player.rs
done
rm -r stones ann bob
"$host" compete --seed 10 --rounds 9 --with house
"$host" grade
keep own
