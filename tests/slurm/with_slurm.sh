#!/usr/bin/env bash
# with_slurm.sh COMMAND...: runs the command beside a one-node Slurm, as root. All of it lives in a network namespace
# that has only loopback, and in a process namespace that ends with the command, so nothing listens outside or remains.
set -euo pipefail

if [[ $$ != 1 ]]; then
    state=$(mktemp -d)
    trap 'rm -rf "$state"' EXIT
    unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$state" "$@"
    exit
fi

state=$1
shift
chmod 755 "$state"
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm resolves no name on a machine whose only address is 127.0.0.1

# The node claims more than it has, so that the profiles' real requests fit.
export SLURM_CONF=$state/slurm.conf SLURM_JOB_LOG=$state/jobs.log
cat >"$SLURM_CONF" <<EOF
ClusterName=diadem
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state
SlurmdSpoolDir=$state
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$SLURM_JOB_LOG
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=64000 Gres=gpu:1
PartitionName=all Nodes=localhost Default=YES State=UP
EOF
echo 'Name=gpu File=/dev/null' >"$state/gres.conf"

PATH=$PATH:/usr/sbin
mungekey --create --keyfile "$state/munge.key"
munged --key-file "$state/munge.key" --socket "$state/munge.socket" --pid-file "$state/munge.pid" \
    --log-file "$state/munge.log" --seed-file "$state/munge.seed"
slurmctld
slurmd
for _ in {1..30}; do
    if [[ $(sinfo --noheader --format %T) == idle ]]; then
        "$@"
        exit
    fi
    sleep 1
done
tail "$state"/slurm*.log >&2
exit 1
