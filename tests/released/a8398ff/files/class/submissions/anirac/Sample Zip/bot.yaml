{"command": ["{python}", "./player.py"]}
