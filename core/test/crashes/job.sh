#!/bin/sh
# A job that bears witness: job.sh TAG SECONDS EXIT-CODE SHAPE, run in a folder that has locks/.
tag=$1 seconds=$2 code=$3 shape=$4

# Every process of the run inherits the lock, so it is free only once the last of them has gone.
exec 9>"locks/$tag"
flock -n 9 || echo "overlap $tag" >>log
echo "start $tag $PPID" >>log

case $shape in
  plain) sleep "$seconds" ;;
  chatty) seq 20000; sleep "$seconds" ;;
  # Takes its time to end when it is told to.
  slow) trap 'sleep 0.2; exit 143' TERM; sleep "$seconds" ;;
  # Its work is done in another session, by a process that has lost its parent.
  detached) setsid -f sh -c 'sleep $0; kill -0 $1 || sleep 3600' "$seconds" $PPID 2>&- | cat ;;
esac

# Without its keeper a run never ends by itself, so one that Lull overlooks is sure to be seen.
kill -0 $PPID 2>&- || sleep 3600
echo "done with $tag"
echo "end $tag" >>log
exit "$code"
