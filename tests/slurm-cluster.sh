#!/usr/bin/env bash
# Runs a command beside a one-node Slurm cluster. The cluster has a network and a process table of its
# own, so it reaches nothing outside, and all of it ends with the command. Needs root.
set -euo pipefail
if [ $$ != 1 ]; then
  exec unshare --net --pid --fork --kill-child --mount-proc "$0" "$@"
fi

ip link set lo up
# With only one address, looking up the node's own name fails.
ip address add 127.0.0.2/8 dev lo

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
chmod 755 "$home"
mkdir "$home/state" "$home/spool"
(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
node=$(hostname -s)
export SLURM_CONF="$home/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=matchbox
SlurmctldHost=$node(127.0.0.1)
AuthInfo=socket=$home/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmUser=root
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=$node Default=YES
CONF

soon() {
  for _ in $(seq 300); do
    eval "$1" && return
    sleep 0.1
  done
  tail -n 20 "$home"/*.log >&2
  return 1
}
munged -F -f --key-file="$home/munge.key" --socket="$home/munge.socket" --pid-file="$home/munged.pid" \
  --seed-file="$home/munge.seed" >"$home/munged.log" 2>&1 &
soon '[ -S "$home/munge.socket" ]'
slurmctld -D >"$home/slurmctld.log" 2>&1 &
slurmd -D >"$home/slurmd.log" 2>&1 &
soon '[ "$(sinfo -h -o %t 2>/dev/null)" = idle ]'

"$@"
