# This bot always cooperates, asks for no view and no moves, and exits after each game.
while read -r word rest; do
  case $word in
    arena) echo "ready skip=view,legal" ;;
    view | legal) exit 1 ;;
    go) printf 'thinking\r\ninfo score cp 35\r\n  move C \r\n' ;;
    result | quit) exit 0 ;;
  esac
done
