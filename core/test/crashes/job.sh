#!/bin/sh
# A job that logs its own start, end and overlaps: job.sh TAG SECONDS EXIT-CODE SHAPE, run in a folder that has locks/.
tag=$1 seconds=$2 code=$3 shape=$4

# Every process of the run inherits the lock, so it is free only once the last of them has gone.
exec 9>"locks/$tag"
flock -n 9 || echo "overlap $tag" >>log
echo "start $tag $PPID" >>log

case $shape in
  plain) sleep "$seconds" ;;
  chatty) seq 20000; sleep "$seconds" ;;
  # Exits slowly on SIGTERM.
  slow) trap 'sleep 0.2; exit 143' TERM; sleep "$seconds" ;;
  # Its work is done in another session, by a process that has lost its parent.
  detached) setsid -f sh -c 'sleep $0; [ -e /proc/$1/exe ] || sleep 3600' "$seconds" $PPID | cat ;;
  # Lasts until another engine has recovered, however long that takes on this machine.
  long)
    read -r first <engines
    while read -r now <engines; [ ! -e finish ] && [ "${now:-$first}" = "$first" ]; do sleep 0.1; done
    ;;
esac

# Without its keeper a run never ends by itself, so the audit is sure to find one that Lull overlooked.
# A zombie would still pass kill -0, but has no /proc/PID/exe.
[ -e /proc/$PPID/exe ] || sleep 3600
echo "done with $tag"
echo "end $tag" >>log
exit "$code"
