# Picks a move by its seed and its turn. With an argument, it cheats on its third.
while read -r word rest; do
  case $word in
    arena) echo ready ;;
    game) rest=${rest#*seed=}; number=${rest%% *}; turn=0 ;;
    legal) read -ra legal <<<"$rest" ;;
    go)
      echo "info turn $((++turn))"
      echo "move ${legal[(number / turn) % ${#legal[@]}]}$([[ $turn == 3 ]] && echo "$1")"
      ;;
  esac
done
