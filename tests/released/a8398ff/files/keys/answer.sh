# This bot's only move is its last argument, or else MOVE.
for last; do :; done
while read -r word rest; do
  case $word in
    arena) echo ready ;;
    go) echo "move ${last:-$MOVE}" ;;
    quit) exit ;;
  esac
done
