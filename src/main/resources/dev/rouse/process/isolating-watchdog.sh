# The first process of a command's namespaces. It covers the paths that the command must not read, prints "ready", and
# waits until standard input closes. It then stops every other process here; the kernel kills what is left when it exits.
#
#   $1     seconds until SIGKILL
#   $2...  the files and folders to cover
#
# An empty line on standard input has it cover the files that were replaced meanwhile. To "?" it answers "empty" if
# another command may use the namespaces, and otherwise "used".
#
# It exits with 143 if it got a SIGTERM, as watchdog.sh does.

[ $$ = 1 ] || exit 1
status=0
trap 'status=143 woken=1' TERM
grace=$1
shift

cover_file() {
  mount -n --bind -o nodev,nosuid /dev/null "$1"
}

for path; do
  if [ -d "$path" ]; then
    mount -n -t tmpfs -o ro,mode=0 hidden "$path"
  elif [ -e "$path" ]; then
    cover_file "$path"
  fi || exit
done

# In a user namespace root's files belong to nobody, and ssh refuses to include such a file. It gets copies.
for folder in /etc/ssh/ssh_config.d /etc/crypto-policies/back-ends; do
  for first in "$folder"/*; do break; done
  if [ -e "$first" ] && [ ! -O "$folder" ]; then
    (cd "$folder" && mount -n -t tmpfs -o mode=755 copy "$folder" && umask 022 && cp -RL . "$folder")
  fi
done 2>/dev/null

echo ready
exec 2>/dev/null

# Orphans become children of this process, and the shell reaps them when the signal ends the read.
trap woken=1 CHLD
while woken= line=; read -r line || [ -n "$woken" ]; do
  # In a namespace, -1 is every other process of that namespace.
  if [ -z "$line" ]; then
    for path; do
      [ ! -f "$path" ] || cover_file "$path"
    done
  elif kill -s 0 -- -1 || [ $status != 0 ]; then
    echo used
  else
    echo empty
  fi
done

kill -s TERM -- -1
rounds=$((grace * 20))
while kill -s 0 -- -1 && [ $((rounds -= 1)) -ge 0 ]; do
  sleep 0.05
done
exit $status
