# Speaks the protocol itself, and picks a move by its seed and its turn.
while read -r word rest; do
  case $word in
    arena) echo "ready skip=view" ;;
    game) rest=${rest#*seed=}; number=${rest%% *}; turn=0 ;;
    legal) read -ra legal <<<"$rest" ;;
    go) echo "move ${legal[(number / ++turn) % ${#legal[@]}]}" ;;
    quit) exit ;;
  esac
done
